package muster.hcl.function;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import muster.hcl.Samples;
import muster.hcl.eval.Inputs;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FileFunctionsTest {
    @TempDir
    Path directory;

    @BeforeEach
    void writeFiles() throws IOException {
        Files.createDirectories(directory.resolve("conf/deep"));
        Files.writeString(directory.resolve("conf/a.txt"), "é ${kept}\n");
        Files.writeString(directory.resolve("conf/deep/b.txt"), "");
        Files.write(directory.resolve("conf/c.bin"), new byte[] {-1});
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            [file("conf/a.txt"), filebase64("~/c.bin")]     | ["é ${kept}\\n","/w=="]
            [fileexists("conf/a.txt"), fileexists("none")]  | [true,false]
            fileset("conf", "*.{txt,bin}")                  | ["a.txt","c.bin"]
            fileset(".", "conf/**/*.txt")                   | ["conf/a.txt","conf/deep/b.txt"]
            fileset("conf/deep", "../?.txt")                | ["../a.txt"]
            fileset("none", "*")                            | []
            [basename("a/b/"), basename(""), basename("/")] | ["b",".","/"]
            [dirname("a/b/"), dirname("a"), dirname("/a")]  | ["a/b",".","/"]
            [abspath("/a/../b"), basename(pathexpand("~"))] | ["/b","conf"]
            """)
    void withAccessTheyReadFiles(String expression, String json) {
        assertThat(evaluate(expression)).isEqualTo(json);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            file("none")       | There is no file
            file("conf")       | not a regular file
            file("conf/c.bin") | not valid UTF-8
            file("a\\u0000")   | Cannot read
            fileset(".", "[")  | pattern is not valid
            """)
    void whatCannotBeReadIsNamed(String expression, String cause) {
        assertThat(Samples.mistake(() -> evaluate(expression)).problem()).contains(cause);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"file(@)", "filebase64(@)", "fileexists(@)", "fileset(@, \"*\")", "abspath(@)", "pathexpand(@)"})
    void withoutAccessTheyAreRefused(String call) {
        String expression =
                call.replace("@", '"' + directory.resolve("conf/a.txt").toString() + '"');
        assertThat(Samples.mistake(() -> Samples.json(expression)).problem()).contains("filesystem functions disabled");
    }

    private String evaluate(String expression) {
        return Samples.json(
                "", expression, Inputs.none().withFiles(new FileAccess(directory, directory.resolve("conf"))));
    }
}
