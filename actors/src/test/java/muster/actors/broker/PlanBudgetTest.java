package muster.actors.broker;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class PlanBudgetTest {
    private final PlanBudget budget = new PlanBudget();
    private final Map<String, CompletableFuture<Void>> started = new LinkedHashMap<>();

    private void plan(String job, int allocations) {
        budget.within(allocations, () -> started.computeIfAbsent(job, name -> new CompletableFuture<>()));
    }

    @Test
    void largeJobsTakeTurnsAndSmallOnesPassThem() {
        plan("huge", 50_000);
        plan("large", 1000);
        plan("third", 1000);
        plan("fourth", 1000);
        plan("fifth", 1000);
        plan("sixth", 20);
        plan("small", PlanBudget.SMALL);
        assertThat(started.keySet()).containsExactly("huge", "large", "third", "fourth", "small");

        started.get("large").completeExceptionally(new IllegalStateException("a plan that fails gives its share back"));

        assertThat(started.keySet()).containsExactly("huge", "large", "third", "fourth", "small", "fifth", "sixth");
    }
}
