package muster.it.ui;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.ColorScheme;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInfo;

/** One stocked cluster, and for each test a tab that is signed in and must see no fault. With {@code -Dscreenshots}, pictures go to target/screenshots. */
abstract class InBrowser {
    static final boolean SCREENSHOTS = Boolean.getBoolean("screenshots");

    static Shop shop;
    static Chromium chromium;
    static BrowserContext manager;

    Tab tab;

    @BeforeAll
    static void start() {
        Chromium.require();
        shop = new Shop();
        shop.start();
        chromium = new Chromium();
        shop.stock();
        manager = chromium.visitor(shop.api().address());
        Tab first = new Tab(manager).open("/ui/");
        signIn(first, shop.api().token());
        first.page.close();
    }

    @AfterAll
    static void stop() {
        if (shop != null) {
            shop.close();
        }
        if (chromium != null) {
            chromium.close();
        }
    }

    @BeforeEach
    void openTab() {
        tab = new Tab(manager);
    }

    @AfterEach
    void nothingWentWrongMeanwhile(TestInfo test) {
        picture("after-" + test.getTestMethod().orElseThrow().getName());
        tab.page.close();
        assertThat(tab.faults).isEmpty();
        assertThat(tab.requests)
                .allSatisfy(request -> assertThat(request.url())
                        .startsWith("http://127.0.0.1:")
                        .doesNotContain(shop.api().token()));
    }

    static void signIn(Tab into, String secret) {
        into.click("Sign in");
        into.page.getByLabel("Secret ID").fill(secret);
        into.confirm();
    }

    void becomeStranger(String address) {
        tab.page.close();
        tab = new Tab(chromium.visitor(address));
    }

    static void delete(String path) {
        assertThat(shop.api().call("DELETE", path, "", Duration.ofMinutes(1)).succeeded())
                .isTrue();
    }

    void picture(String name) {
        if (SCREENSHOTS) {
            for (ColorScheme scheme : List.of(ColorScheme.DARK, ColorScheme.LIGHT)) {
                tab.page.emulateMedia(new Page.EmulateMediaOptions().setColorScheme(scheme));
                tab.page.screenshot(new Page.ScreenshotOptions()
                        .setPath(Path.of(
                                "target/screenshots", name + (scheme == ColorScheme.DARK ? "-dark.png" : ".png"))));
            }
        }
    }

    void see(String name, String path, String... texts) {
        tab.open(path);
        List.of(texts).forEach(tab::shows);
        assertThat(tab.page.locator(".loading, main [role=alert]")).hasCount(0);
        assertThat(tab.page.locator(".timeline .bars i").first()).isVisible();
        picture(name);
    }
}
