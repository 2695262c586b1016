package muster.it.ui;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Request;
import com.microsoft.playwright.options.AriaRole;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** One page of the UI, found by roles and names as a person finds things. It notes whatever must never happen. */
final class Tab {
    final Page page;
    final List<String> faults = new ArrayList<>();
    final List<Request> requests = new ArrayList<>();
    private final Set<Request> unfinished = new HashSet<>();

    Tab(BrowserContext visitor) {
        page = visitor.newPage();
        page.onPageError(faults::add);
        page.onRequest(requests::add);
        page.onRequest(unfinished::add);
        page.onRequestFinished(unfinished::remove);
        page.onRequestFailed(unfinished::remove);
        page.onDialog(dialog -> {
            faults.add("a script opened a dialog: " + dialog.message());
            dialog.accept();
        });
        page.onConsoleMessage(message -> {
            // Chromium also logs each refused request, and those are the pages' to handle.
            if (message.type().equals("error") && !message.text().startsWith("Failed to load resource")) {
                faults.add(message.text());
            }
        });
    }

    /** Loads the page afresh, as a shared link does. */
    Tab open(String path) {
        page.navigate(path);
        assertThat(page.locator("main")).isVisible();
        return this;
    }

    /** Waits until so many streams, of reads or of logs, hold a connection. */
    void holdsStreams(int count) {
        page.waitForCondition(() -> unfinished.stream()
                        .filter(request -> request.url().matches(".*/v1/(ui/stream|client/fs/logs).*"))
                        .count()
                == count);
    }

    /** A browser without a window never hides a tab, so the page is only told so. */
    void setHidden(boolean hidden) {
        page.evaluate("""
                (value) => {
                  Object.defineProperty(document, 'hidden', { value, configurable: true });
                  document.dispatchEvent(new Event('visibilitychange'));
                }""", hidden);
    }

    Locator named(AriaRole role, String name) {
        return page.getByRole(role, new Page.GetByRoleOptions().setName(name).setExact(true));
    }

    Locator card(String title) {
        return named(AriaRole.REGION, title);
    }

    Locator rows(String... texts) {
        Locator rows = page.locator("main [role=rowgroup] > [role=row]");
        for (String text : texts) {
            rows = rows.filter(new Locator.FilterOptions().setHasText(text));
        }
        return rows;
    }

    Locator dialog() {
        return page.locator("dialog[open]");
    }

    void shows(String text) {
        assertThat(page.locator(".shell")).containsText(text);
    }

    void hasTitle(String title) {
        assertThat(page.locator("h1")).hasText(title);
    }

    void follow(String link) {
        named(AriaRole.LINK, link).first().click();
    }

    void click(String button) {
        named(AriaRole.BUTTON, button).first().click();
    }

    /** Presses the open dialog's last button, and waits until it has done its work. */
    void confirm() {
        dialog().locator("button").last().click();
        assertThat(dialog()).hasCount(0);
    }

    void act(String button) {
        click(button);
        confirm();
    }

    void press(String... keys) {
        for (String key : keys) {
            page.keyboard().press(key);
        }
    }
}
