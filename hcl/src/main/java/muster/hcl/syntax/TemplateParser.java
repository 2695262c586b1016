package muster.hcl.syntax;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import muster.hcl.source.Diagnostic;
import muster.hcl.source.HclException;
import muster.hcl.source.SourceRange;
import muster.hcl.syntax.TemplatePiece.Text;

/** Cuts one quoted string or heredoc into pieces, applying escapes, strip markers and the margin. */
final class TemplateParser {
    private final Cursor in;
    private final ExpressionParser expressions;
    private final List<TemplatePiece> pieces = new ArrayList<>();
    private final StringBuilder text = new StringBuilder();
    private int textStart;
    private boolean stripsNext;

    TemplateParser(Cursor in, ExpressionParser expressions) {
        this.in = in;
        this.expressions = expressions;
    }

    Expression quoted() {
        int start = in.position();
        in.take();
        textStart = in.position();
        while (in.peek() != '"') {
            if (!takeSequence()) {
                Escapes.NATIVE.takeCharacter(in, start, text);
            }
        }
        endText();
        in.take();
        return new TemplateBuilder(in, pieces).build(in.range(start, in.position()));
    }

    Expression heredoc() {
        Heredoc heredoc = Heredoc.open(in);
        textStart = in.position();
        while (!heredoc.closes(in)) {
            takeLine();
        }
        if (heredoc.indented()) {
            removeMargin();
        }
        return new TemplateBuilder(in, pieces).build(in.since(heredoc.range().start()));
    }

    private void takeLine() {
        while (in.peek() != Cursor.END) {
            if (!takeSequence()) {
                char c = in.take();
                text.append(c);
                if (c == '\n') {
                    break;
                }
            }
        }
        endText();
    }

    /** Takes an interpolation, a directive or the escape of either, if one starts here. */
    private boolean takeSequence() {
        int c = in.peek();
        if (c != '$' && c != '%') {
            return false;
        }
        if (in.peek(1) == c && in.peek(2) == '{') {
            in.take();
            text.append(in.take()).append(in.take());
            return true;
        }
        if (in.peek(1) != '{') {
            return false;
        }
        endText();
        int start = in.position();
        in.moveTo(start + 2);
        int last = pieces.size() - 1;
        if (in.take("~") && last >= 0 && pieces.get(last) instanceof Text before) {
            pieces.set(last, before.map(String::stripTrailing));
        }
        pieces.add(sequence(start, c == '$'));
        textStart = in.position();
        return true;
    }

    private TemplatePiece sequence(int start, boolean interpolation) {
        String opener = interpolation ? "${" : "%{";
        try {
            return in.acrossLines(() -> {
                TemplatePiece piece = interpolation
                        ? new TemplatePiece.Interpolation(expressions.expression(), in.since(start))
                        : directive(start);
                stripsNext = in.accept("~");
                in.expect("}", "to close \"" + opener + '"');
                return piece;
            });
        } catch (HclException e) {
            throw withEscapeCure(e, in.range(start, start + 2));
        }
    }

    /** Most broken sequences were meant for a shell or another template language. */
    private static HclException withEscapeCure(HclException error, SourceRange opener) {
        Diagnostic first = error.diagnostics().get(0);
        if (first.cure() != null) {
            return error;
        }
        String cure = "If the \"%s\" on line %d is meant for a shell or another program, write \"%c%1$s\"."
                .formatted(opener.text(), opener.line(), opener.text().charAt(0));
        return first.range().error(first.problem(), cure);
    }

    private TemplatePiece directive(int start) {
        String keyword = in.expectName("if, else, endif, for or endfor");
        return switch (keyword) {
            case "if" -> new TemplatePiece.If(expressions.expression(), in.since(start));
            case "for" -> new TemplatePiece.For(expressions.loop(), in.since(start));
            case "else", "endif", "endfor" -> new TemplatePiece.Closer(keyword, in.since(start));
            default ->
                throw in.since(start)
                        .error(Diagnostic.quote(keyword)
                                + " is not a directive: those are if, else, endif, for and endfor.");
        };
    }

    private void endText() {
        if (!text.isEmpty()) {
            String taken = text.toString();
            pieces.add(new Text(stripsNext ? taken.stripLeading() : taken, in.since(textStart)));
            text.setLength(0);
        }
        stripsNext = false;
        textStart = in.position();
    }

    /** Strip markers have acted by now, so a line whose start they joined to the one before keeps its indent. */
    private void removeMargin() {
        List<Integer> lineStarts = IntStream.range(0, pieces.size())
                .filter(i -> i == 0
                        || (pieces.get(i - 1) instanceof Text before
                                && before.text().endsWith("\n")))
                .boxed()
                .toList();
        int margin = lineStarts.stream()
                .flatMapToInt(i ->
                        pieces.get(i) instanceof Text line ? Heredoc.indentOf(line.text()).stream() : IntStream.of(0))
                .min()
                .orElse(0);
        for (int i : lineStarts) {
            if (pieces.get(i) instanceof Text line) {
                pieces.set(i, line.map(whole -> Heredoc.withoutMargin(whole, margin)));
            }
        }
    }
}
