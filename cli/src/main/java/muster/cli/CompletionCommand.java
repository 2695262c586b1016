package muster.cli;

import muster.cli.terminal.Action;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "completion",
        description = "Print the script that has a shell complete commands, flags and ids.",
        footer = {
            "",
            "Examples, for ~/.bashrc and, after compinit, ~/.zshrc:",
            "  source <(muster completion bash)",
            "  source <(muster completion zsh)"
        })
final class CompletionCommand implements Action {
    /** Candidates are names that others chose, so the shell must never expand them, as {@code compgen -W} would. */
    private static final String BASH = """
            _muster() {
                local line=${COMP_LINE:0:COMP_POINT} word quoted
                # Bash completes only what follows the last = or : of a word.
                local whole=${line##* }
                local kept=${whole%"$2"}
                COMPREPLY=()
                while IFS= read -r word; do
                    printf -v quoted %q "${word#"$kept"}"
                    COMPREPLY+=("$quoted")
                    if [[ $word == */ ]]; then compopt -o nospace 2>/dev/null; fi
                done < <("${1/#\\~/$HOME}" completion "-line=$line" 2>/dev/null)
            }
            complete -o default -F _muster muster
            """;

    private static final String ZSH = """
            _muster() {
                local -a found
                found=(${(f)"$(${(Q)words[1]/#\\~/$HOME} completion "-line=${words[1,CURRENT-1]} $PREFIX" 2>/dev/null)"})
                if (( $#found )); then
                    compadd -S '' -- ${(M)found:#*/}
                    compadd -- ${found:#*/}
                else
                    _files
                fi
            }
            compdef _muster muster
            """;

    enum Shell {
        BASH,
        ZSH
    }

    @Parameters(arity = "0..1", paramLabel = "SHELL", description = "bash or zsh.")
    @Nullable
    Shell shell;

    /** What the scripts call, with the command line up to the cursor. */
    @Option(names = "-line", hidden = true)
    @Nullable
    String line;

    @Override
    public int run(Terminal terminal) {
        if (line != null) {
            Completions.of(line, terminal).forEach(terminal.out()::println);
        } else if (shell != null) {
            terminal.out().print(shell == Shell.BASH ? BASH : ZSH);
        } else {
            throw new CommandFailure("name the shell: bash or zsh");
        }
        return 0;
    }
}
