package muster.it.ui;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** The system's Chromium, without a window. */
final class Chromium implements AutoCloseable {
    static final Map<String, String> WITHOUT_DOWNLOADS = Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1");

    private static final Path PROGRAM = Path.of(System.getProperty("chromium", "/usr/bin/chromium"));

    /** Only ends a test that would hang. */
    private static final double PATIENCE_MILLIS = Integer.getInteger("patience", 120) * 1000.0;

    private final Playwright playwright = Playwright.create(new Playwright.CreateOptions().setEnv(WITHOUT_DOWNLOADS));
    private final Browser browser =
            playwright.chromium().launch(new BrowserType.LaunchOptions().setExecutablePath(PROGRAM));

    /** Skips the test where there is no browser, but not in CI. */
    static void require() {
        String missing = "%s is not installed: -Dchromium=PATH names another".formatted(PROGRAM);
        if ("true".equals(System.getenv("CI"))) {
            assertThat(PROGRAM).as(missing).isExecutable();
        }
        assumeTrue(Files.isExecutable(PROGRAM), missing);
    }

    /** A browser profile of its own, with nothing stored. */
    BrowserContext visitor(String address) {
        BrowserContext context = browser.newContext(
                new Browser.NewContextOptions().setBaseURL(address).setViewportSize(1440, 900));
        context.setDefaultTimeout(PATIENCE_MILLIS);
        PlaywrightAssertions.setDefaultAssertionTimeout(PATIENCE_MILLIS);
        return context;
    }

    @Override
    public void close() {
        playwright.close();
    }
}
