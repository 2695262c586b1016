package muster.it.ui;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static com.microsoft.playwright.options.AriaRole.BUTTON;
import static com.microsoft.playwright.options.AriaRole.GRID;
import static com.microsoft.playwright.options.AriaRole.SLIDER;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Route;
import com.microsoft.playwright.options.BoundingBox;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import muster.it.support.Cable;
import muster.it.support.Jobs;
import muster.it.support.Patiently;
import muster.it.support.Ports;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** The web UI in Chromium, against one real cluster. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class WebUiIT extends InBrowser {
    /** Scrolls a few rows with each frame, as a wheel does. */
    private static final String FRAME_TIMES = """
            async grid => {
              let scroller = grid;
              while (scroller.scrollHeight <= scroller.clientHeight) scroller = scroller.parentElement;
              const frame = () => new Promise(requestAnimationFrame);
              const times = [];
              for (let last = await frame(); times.length < 120; ) {
                scroller.scrollTop += 120;
                const now = await frame();
                times.push(now - last);
                last = now;
              }
              times.sort((a, b) => a - b);
              return `median ${times[60].toFixed()} ms, 95% ${times[114].toFixed()} ms, over ${scroller.scrollTop} px`;
            }""";

    @Test
    @Order(1)
    void everyPageOpensFromItsLink() {
        see(
                "overview",
                "/",
                "search has 2 critical checks",
                "analytics has 2 allocations waiting",
                "checkout waits to be promoted",
                "leader");
        see("jobs", "/ui/jobs", "5/5 up", "v1 awaits promotion");
        see("job", "/ui/jobs/checkout@default", "Rollout of version 1", "1 of 3 healthy", "checkout.web[2]");
        see("blocked", "/ui/jobs/analytics", "0/2 up", "Nothing is placed");
        assertThat(tab.card("Why")).containsText("memory");
        see("versions", "/ui/jobs/checkout@default?tab=versions", "MemoryMB: \"800\" → \"900\"");
        see("definition", "/ui/jobs/checkout@default?tab=definition", "job \"checkout\" {");
        see("allocations", "/ui/allocations", "storefront.web[4]");
        see("nodes", "/ui/clients", "worker-2", "of 8 GiB");
        see("node-list", "/ui/clients?view=list", "worker-2", "%");
        see("node", "/ui/clients/" + shop.node("worker-1"), "What runs here", "raw_exec");
        see("services", "/ui/services", "2 critical", "mailer");
        see("service", "/ui/services/search", "the index is stale");
        see("job-service", "/ui/services/mailer?namespace=default", "127.0.0.1:");
        see("kv", "/ui/kv?key=shop/features", "giftCards", "{\"reviews\": false}", "database/");
        see("watches", "/ui/watches", "storefront-allocations");
        see("audit", "/ui/audit?entity=job/default/checkout", "version 1 registered");
        see("absent", "/ui/jobs/nonesuch", "There is no sign of this job");
        tab.page.setViewportSize(420, 800);
        see("narrow", "/ui/jobs/checkout", "Rollout of version 1");
        see("nowhere", "/ui/nonesuch", "There is no such page");
    }

    @Test
    void anAllocationShowsWhyItRunsWithItsLogsAndUsage() {
        tab.open("/ui/allocations/" + shop.allocationOf("storefront"));
        assertThat(tab.card("Why").locator("li").first()).containsText("storefront");
        assertThat(tab.card("Why")).containsText(Pattern.compile("worker-[12]"));
        assertThat(tab.card("Events of serve")).containsText("Started");
        assertThat(tab.card("Resource use")).containsText("of 600 MiB reserved");
        Locator log = tab.page.getByLabel("Log text");
        assertThat(log).containsText("GET /cart/1 200");
        assertThat(log)
                .containsText(
                        "GET /cart/%d 200".formatted(log.textContent().lines().count() + (SCREENSHOTS ? 12 : 1)));
        picture("allocation");

        tab.holdsStreams(2);
        tab.setHidden(true);
        tab.holdsStreams(0);
        tab.setHidden(false);
        tab.follow("stderr");
        assertThat(log).containsText("<b>warming up</b>");

        tab.act("Restart");
        assertThat(tab.card("Events of serve")).containsText("Restart Signaled");

        tab.card("Why").locator("li a").first().click();
        tab.shows("There was no sign of this allocation at that moment");
    }

    @Test
    void aJobIsWrittenPlannedRunPromotedRevertedAndStopped() {
        Locator file = tab.open("/ui/editor").page.getByLabel("Job file");
        file.fill("job \"blog\" {\n  grop \"web\" {}\n}");
        tab.click("Plan");
        assertThat(tab.page.locator("main [role=alert]")).containsText("grop");
        assertThat(tab.named(BUTTON, "Run")).isDisabled();

        file.fill(Shop.service("blog"));
        tab.press("Control+Enter");
        tab.shows("1 to place");
        tab.click("Run");
        tab.hasTitle("blog");
        assertThat(tab.card("Rollout of version 0")).containsText("successful");

        tab.follow("Edit");
        assertThat(file).hasValue(Shop.service("blog"));
        file.fill(Shop.service("blog", 1, 30, 16, "canary = 1", ""));
        tab.click("Plan");
        tab.shows("CPU: \"20\" → \"30\"");
        picture("editor");
        tab.click("Run");
        tab.act("Pause");
        tab.act("Resume");
        tab.act("Promote");
        assertThat(tab.card("Rollout of version 1")).containsText("successful");

        tab.follow("Versions");
        tab.act("Revert");
        assertThat(tab.card("Version 2")).containsText("CPU: \"30\" → \"20\"");

        tab.act("Stop");
        assertThat(tab.page.locator(".title")).containsText("stopped");
        tab.act("Start");
        tab.follow("Status");
        tab.click("Scale");
        tab.page.getByLabel("Count").fill("2");
        tab.confirm();
        tab.shows("2/2 up");

        tab.act("Stop");
        shop.put(
                "/v1/job/blog/scale",
                "{\"Target\": {\"Group\": \"%s\"}, \"Count\": 1}"
                        .formatted(shop.api()
                                .get("/v1/job/blog")
                                .at("/TaskGroups/0/Name")
                                .asText()));
        tab.open("/ui/jobs/blog").act("Start");
        tab.shows("1/1 up");
    }

    @Test
    void aJobWithoutAFileIsEditedAsJsonInItsNamespace() {
        shop.api().put("/v1/namespace/office", "{}");
        shop.put("/v1/jobs?namespace=office", Jobs.errand("report"));
        tab.open("/ui/jobs").follow("report");
        tab.shows("It has launched nothing");
        shop.put("/v1/job/report/dispatch?namespace=office", "{}");
        assertThat(tab.rows("report/dispatch-", "1/1 done")).hasCount(1);

        tab.follow("Edit");
        Locator file = tab.page.getByLabel("Job file");
        file.fill(file.inputValue().replace("\"Priority\": 50", "\"Priority\": 70"));
        tab.click("Plan");
        assertThat(tab.page.locator(".diff")).hasText("~job \"report\"~Priority: \"50\" → \"70\"");
        tab.click("Run");

        tab.hasTitle("report");
        assertThat(shop.api()
                        .get("/v1/job/report?namespace=office")
                        .get("Priority")
                        .asInt())
                .isEqualTo(70);
    }

    @Test
    void theEditorKeepsADraftAndTheFlagsThatOverrideAVariableFile() {
        shop.put("/v1/jobs", Jobs.errand("audit").replaceFirst("\\{", Matcher.quoteReplacement("""
                {"Submission": {"Format": "hcl2", "Variables": "name = \\"file\\"", "VariableFlags": {"name": "flag"},
                 "Source": "variable \\"name\\" {}\\njob \\"audit\\" {\\n id = var.name\\n task \\"t\\" {\\n driver = \\"raw_exec\\"\\n config { command = \\"true\\" }\\n}\\n}"},""")));
        tab.open("/ui/jobs/audit").follow("Edit");

        tab.page.getByLabel("-var name").fill("edited");
        tab.follow("audit");
        tab.follow("Edit");
        tab.click("Plan");

        tab.shows("This would run edited in namespace default, which is not the job that you opened.");
        picture("editor-variables");
        tab.click("Discard changes");
    }

    @Test
    void aPageThatBreaksSaysSoAndIsTriedAgainAtAnotherAddress() {
        tab.page.route("**/submission?*", route -> route.fulfill(new Route.FulfillOptions().setBody("{}")));
        tab.open("/ui/editor?job=storefront").shows("This page cannot be shown");
        tab.page.waitForCondition(() -> !tab.faults.isEmpty());

        tab.page.evaluate("history.pushState(null, '', '/ui/editor'); dispatchEvent(new Event('popstate'))");

        tab.shows("Nothing is planned yet");
        tab.faults.clear();
    }

    @Test
    void theAuditLogSaysWhoDeletedAWatchAndLeadsToThatMoment() {
        shop.put("/v1/watch/doomed", "{\"Type\": \"jobs\"}");
        tab.open("/ui/watches?q=doomed").act("Delete");
        tab.shows("No watch matches");

        tab.follow("Audit log");
        tab.page.getByLabel("Entity").fill("watch/doomed");
        tab.press("Enter");
        Locator entries = tab.page.locator(".entries > li");
        assertThat(entries).hasCount(2);
        assertThat(entries.first()).containsText("Bootstrap Token");
        entries.last().click();
        picture("entry");
        tab.follow("See it as it was then");

        assertThat(tab.rows("doomed")).hasCount(1);
    }

    @Test
    void aPlanThatAnotherChangeHasOvertakenDoesNotRun() {
        tab.open("/ui/editor").page.getByLabel("Job file").fill(Shop.service("race"));
        tab.click("Plan");
        tab.shows("1 to place");
        shop.run(Shop.service("race", 0, 20, 16, "", ""));

        tab.click("Run");

        tab.shows("The job has changed since this plan");
        assertThat(shop.api().get("/v1/job/race").get("Version").asInt()).isZero();
    }

    @Test
    void theTimelineShowsPagesAsTheyWere() {
        long registered = shop.run(Shop.service("fleeting", 0, 20, 16, "", ""));
        delete("/v1/job/fleeting?purge=true");
        tab.open("/ui/jobs?at=" + registered).follow("fleeting");
        tab.shows("This is the past");
        assertThat(tab.named(BUTTON, "Stop")).isDisabled();
        picture("past");
        tab.press("[");
        tab.shows("There was no sign of this job at that moment");
        tab.press("]");
        assertThat(tab.card("Groups")).isVisible();

        tab.click("Back to now");
        tab.follow("Jobs");
        assertThat(tab.rows("storefront")).hasCount(1);
        assertThat(tab.rows("fleeting")).hasCount(0);

        BoundingBox track = tab.named(SLIDER, "Moment shown").boundingBox();
        tab.page.mouse().move(track.x + track.width - 20, track.y + 10);
        tab.page.mouse().down();
        tab.page.mouse().move(track.x - 5, track.y + 10);
        assertThat(tab.page).hasURL(Pattern.compile("\\?at=\\d{4}-"));
        tab.shows("There are no jobs");
        tab.page.mouse().move(track.x + track.width + 5, track.y + 10);
        tab.page.mouse().up();
        assertThat(tab.rows("storefront")).hasCount(1);

        tab.open("/ui/jobs?at=99999999").shows("in the future");
    }

    @Test
    @Order(Order.DEFAULT + 1)
    void aDrainMovesAllocationsWhichSayWhy() {
        shop.run(Shop.service("wanderer"));
        String before = shop.allocationOf("wanderer");
        JsonNode allocation = shop.api().get("/v1/allocation/" + before);
        tab.open("/ui/allocations/" + before).follow(allocation.get("NodeName").asText());

        tab.click("Drain");
        tab.dialog().locator("select").selectOption("-1");
        picture("drain");
        tab.confirm();
        tab.shows("Nothing runs here");

        tab.open("/ui/allocations/" + before)
                .page
                .locator("dt:text-is('Replaced by') + dd a")
                .click();
        tab.shows("Replaces");
        assertThat(tab.card("Why")).containsText(Pattern.compile("drain"));
    }

    @Test
    void namesThatLookLikeMarkupStayText() {
        String name = "<script>alert(1)</script><img/src=x/onerror=alert(2)>?#%@";
        shop.run(Shop.service(name, 0, 20, 16, "", ""));

        tab.open("/ui/jobs").follow(name);

        tab.hasTitle(name);
        assertThat(tab.card("Why")).containsText(name);
        assertThat(tab.page.locator("main script, main img")).hasCount(0);
        assertThat(tab.faults).isEmpty();
        // The policy is a second guard: the browser itself refuses to make markup of a text.
        assertThat(tab.page.evaluate("() => { try { document.body.innerHTML = '<i>'; } catch (e) { return e.name; } }"))
                .isEqualTo("TypeError");
        tab.page.waitForCondition(() -> !tab.faults.isEmpty());
        assertThat(tab.faults.remove(0)).contains("TrustedHTML");
    }

    @Test
    void aKeyIsCreatedEditedAndDeletedButNeverOverwrittenUnseen() {
        tab.open("/ui/kv").click("New key");
        tab.dialog().getByLabel("Key").fill("/menu/soup du jour");
        tab.dialog().getByLabel("Value").fill("crème");
        tab.confirm();
        assertThat(tab.card("menu/soup du jour")).containsText("crème");

        tab.click("Edit");
        shop.put("/v1/ui/consul/v1/kv/menu/soup%20du%20jour", "leek");
        tab.dialog().locator("button").last().click();
        assertThat(tab.dialog()).containsText("Someone has changed this key");
        tab.press("Escape");
        assertThat(tab.card("menu/soup du jour")).containsText("leek");

        tab.act("Delete");
        tab.shows("There is no sign of this key");
        assertThat(tab.card("History").locator("li")).containsText(new String[] {"deleted", "leek", "crème"});

        shop.put("/v1/ui/consul/v1/kv/menu/", "of the week");
        tab.open("/ui/kv?key=menu/");
        assertThat(tab.card("menu/")).containsText("of the week");
        tab.act("Delete");
    }

    @Test
    void theKeyboardReachesEverything() {
        tab.open("/ui/").shows("Needs attention");
        tab.press("g", "j");
        assertThat(tab.rows("storefront")).hasCount(1);
        tab.press("/");
        tab.page.keyboard().type("storef");
        assertThat(tab.rows()).hasCount(1);
        tab.press("ArrowDown");
        assertThat(tab.page.locator(".cursor")).hasCount(1);
        tab.press("Enter");
        tab.hasTitle("storefront");

        tab.press("Control+k");
        assertThat(tab.dialog()).isVisible();
        tab.page.keyboard().type("worker-2");
        assertThat(tab.dialog().locator("li")).hasText(Pattern.compile("^worker-2"));
        picture("palette");
        tab.press("Enter");
        tab.hasTitle("worker-2");

        assertThat(tab.named(SLIDER, "Moment shown")).isVisible();
        tab.press("t", "PageDown");
        tab.shows("This is the past");
        tab.press("n");
        assertThat(tab.page.locator(".banner")).hasCount(0);
        tab.page.goBack();
        tab.hasTitle("storefront");
        tab.holdsStreams(1);

        tab.named(BUTTON, "Theme system").press("Enter");
        assertThat(tab.page.locator("html")).hasCSS("color-scheme", "dark");
        tab.press("Enter", "Enter");
        assertThat(tab.named(BUTTON, "Theme system")).isFocused();
    }

    @Test
    void aTokenShowsWhatItMayAndNothingOnceItIsDeleted() {
        shop.api().put("/v1/acl/policy/jobs", "{\"Rules\": \"namespace \\\"default\\\" { policy = \\\"read\\\" }\"}");
        JsonNode token =
                shop.put("/v1/acl/token", "{\"Name\": \"reader\", \"Type\": \"client\", \"Policies\": [\"jobs\"]}");
        becomeStranger(shop.api().address());
        tab.open("/ui/jobs/storefront").shows("Sign in to see this job");

        tab.click("Sign in");
        tab.page.getByLabel("Secret ID").fill("not-a-token");
        tab.press("Enter");
        assertThat(tab.dialog()).containsText("This token is unknown");
        picture("sign-in");
        tab.page.getByLabel("Secret ID").fill(token.get("SecretID").asText());
        tab.confirm();
        tab.shows("5/5 up");

        tab.click("Stop");
        tab.dialog().locator("button").last().click();
        assertThat(tab.dialog()).containsText("Permission denied");
        tab.press("Escape");
        tab.follow("Overview");
        tab.shows("This token may not see the nodes");
        tab.shows("Not checked, since they cannot be read: nodes");

        tab.follow("Jobs");
        assertThat(tab.rows("storefront")).hasCount(1);
        delete("/v1/acl/token/" + token.get("AccessorID").asText());
        tab.shows("Your token has expired or was deleted");
        assertThat(tab.rows()).hasCount(0);
    }

    @Test
    void aLostConnectionThroughAClientIsAnnouncedAndMendsItself() {
        InetSocketAddress near = new InetSocketAddress(InetAddress.getLoopbackAddress(), Ports.free());
        InetSocketAddress far = new InetSocketAddress(
                InetAddress.getLoopbackAddress(), shop.workers.get(0).httpPort());
        String once = shop.put("/v1/acl/token/onetime", "")
                .at("/OneTimeToken/OneTimeSecretID")
                .asText();
        becomeStranger("http://127.0.0.1:" + near.getPort());
        Cable first = new Cable(near, far);
        try (first) {
            tab.open("/ui/jobs?ott=" + once).shows("storefront");
        }
        tab.shows("The connection is lost");
        assertThat(tab.rows("storefront")).hasCount(1);
        shop.run(Shop.service("meanwhile", 0, 20, 16, "", ""));

        Cable second = Patiently.until("the port", () -> new Cable(near, far));
        try (second) {
            assertThat(tab.rows("meanwhile")).hasCount(1);
            assertThat(tab.page.locator(".banner")).hasCount(0);
        }
    }

    @Test
    @Order(Order.DEFAULT + 2)
    void tenThousandAllocationsScrollAndFilterWithAFewRowsInTheDocument() {
        shop.addPhantom("phantom");
        tab.open("/ui/allocations?q=crowd&sort=Name").shows("No allocation matches");
        shop.run("""
                job "crowd" {
                  type      = "batch"
                  node_pool = "phantom"
                  group "one" {
                    count = 10000
                    task "wait" {
                      driver = "raw_exec"
                      config { command = "/bin/true" }
                      resources {
                        cpu    = 1
                        memory = 10
                      }
                    }
                  }
                }
                """);
        Locator grid = tab.named(GRID, "Allocations");
        assertThat(grid).hasAttribute("aria-rowcount", "10001");
        assertThat(tab.rows().first()).containsText("crowd.one[0]");

        System.out.println("frames while 10,000 allocations scroll: " + grid.evaluate(FRAME_TIMES));

        grid.press("End");
        assertThat(tab.rows("crowd.one[9999]")).isInViewport();
        assertThat(tab.rows().count()).isLessThan(60);
        picture("crowd");

        tab.page.getByLabel("Filter allocations").fill("crowd.one[4711]");
        assertThat(tab.rows()).hasCount(1);
        tab.follow("Nodes");
        tab.shows("and 9,880 more");
    }
}
