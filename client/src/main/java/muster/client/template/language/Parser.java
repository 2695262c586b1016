package muster.client.template.language;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import muster.client.template.language.Token.Kind;
import muster.client.template.value.Quoting;

/** Parses the block structure of a template. */
final class Parser {
    private final Cursor cursor;
    private final PipelineParser pipelines;
    private final Map<String, List<Statement>> definitions = new HashMap<>();
    private boolean inLoop;

    private Parser(List<Token> tokens) {
        cursor = new Cursor(tokens);
        pipelines = new PipelineParser(cursor);
    }

    static GoTemplate parse(List<Token> tokens) {
        Parser parser = new Parser(tokens);
        List<Statement> body = parser.statements();
        if (parser.cursor.peek().kind() != Kind.END) {
            throw parser.cursor.peek(1).unexpected("outside any block");
        }
        return new GoTemplate(body, parser.definitions, parser.pipelines.calls());
    }

    /** Stops before an {@code else}, an {@code end} or the end of the source. */
    private List<Statement> statements() {
        return cursor.nested(() -> {
            List<Statement> statements = new ArrayList<>();
            while (cursor.peek().kind() != Kind.END && !isNext("else") && !isNext("end")) {
                Token token = cursor.take();
                if (token.kind() == Kind.TEXT) {
                    statements.add(new Statement.Text(token.line(), token.text()));
                } else if (cursor.peek().isWord("define")) {
                    define();
                } else {
                    statements.add(action());
                }
            }
            return statements;
        });
    }

    private boolean isNext(String keyword) {
        return cursor.peek().kind() == Kind.OPEN && cursor.peek(1).isWord(keyword);
    }

    private Statement action() {
        Token first = cursor.peek();
        return switch (first.kind() == Kind.WORD ? first.text() : "") {
            case "if", "with" -> pipelines.scoped(false, this::choice);
            case "range" -> pipelines.scoped(false, this::range);
            case "break", "continue" -> jump();
            case "template", "block" -> include();
            default -> new Statement.Action(first.line(), closedPipeline("command"));
        };
    }

    private Term.Pipeline closedPipeline(String context) {
        Term.Pipeline pipeline = pipelines.pipeline(context);
        cursor.close(context);
        return pipeline;
    }

    private Statement choice() {
        Token opener = cursor.peek();
        List<Statement.Branch> branches = new ArrayList<>();
        boolean goesOn;
        do {
            String keyword = cursor.take().text();
            Term.Pipeline condition = closedPipeline(keyword);
            branches.add(new Statement.Branch(condition, keyword.equals("with"), body()));
            goesOn = passElse();
        } while (goesOn && (cursor.peek().isWord("if") || cursor.peek().isWord("with")));
        return new Statement.Choice(opener.line(), branches, lastPart(goesOn, opener));
    }

    private Statement range() {
        Token opener = cursor.take();
        Term.Pipeline over = closedPipeline("range");
        List<Statement> body = looping(true, this::body);
        return new Statement.Range(opener.line(), over, body, lastPart(passElse(), opener));
    }

    private List<Statement> body() {
        return pipelines.scoped(false, this::statements);
    }

    private List<Statement> looping(boolean loop, Supplier<List<Statement>> part) {
        boolean outer = inLoop;
        inLoop = loop;
        List<Statement> statements = part.get();
        inLoop = outer;
        return statements;
    }

    private boolean passElse() {
        boolean found = isNext("else");
        if (found) {
            cursor.take();
            cursor.take();
        }
        return found;
    }

    private List<Statement> lastPart(boolean afterElse, Token opener) {
        List<Statement> otherwise = List.of();
        if (afterElse) {
            cursor.close("else");
            otherwise = body();
        }
        end(opener);
        return otherwise;
    }

    private void end(Token opener) {
        if (cursor.take().kind() == Kind.END) {
            throw new TemplateException(opener.line(), "this %s has no end".formatted(opener.text()));
        }
        Token word = cursor.take();
        if (!word.isWord("end")) {
            throw word.unexpected("where the %s of line %d should end".formatted(opener.text(), opener.line()));
        }
        cursor.close("end");
    }

    private Statement jump() {
        Token word = cursor.take();
        if (!inLoop) {
            throw word.unexpected("outside a range");
        }
        cursor.close(word.text());
        return new Statement.Jump(word.line(), word.isWord("break"));
    }

    private Statement include() {
        Token opener = cursor.take();
        String name = name(opener);
        boolean bare = opener.isWord("template") && cursor.peek().kind() == Kind.CLOSE;
        Term.Pipeline data = bare ? null : pipelines.pipeline(opener.text());
        cursor.close(opener.text());
        if (opener.isWord("block")) {
            definition(name, opener);
        }
        return new Statement.Include(opener.line(), name, data);
    }

    private void define() {
        Token opener = cursor.take();
        if (cursor.isNested()) {
            throw opener.unexpected("inside a block");
        }
        String name = name(opener);
        cursor.close("define");
        definition(name, opener);
    }

    private String name(Token opener) {
        Token token = cursor.take();
        if (token.kind() == Kind.QUOTED && Literals.quoted(token) instanceof String name) {
            return name;
        }
        throw token.unexpected("after %s, where a quoted name should be".formatted(opener.text()));
    }

    /** A definition that is only white space gives way to another of its name. */
    private void definition(String name, Token opener) {
        List<Statement> body = looping(false, () -> pipelines.scoped(true, this::statements));
        end(opener);
        List<Statement> earlier = definitions.get(name);
        if (earlier == null || isBlank(earlier)) {
            definitions.put(name, body);
        } else if (!isBlank(body)) {
            throw new TemplateException(opener.line(), "template %s is defined twice".formatted(Quoting.quote(name)));
        }
    }

    private static boolean isBlank(List<Statement> body) {
        return body.stream()
                .allMatch(statement ->
                        statement instanceof Statement.Text text && text.text().isBlank());
    }
}
