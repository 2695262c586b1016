package muster.http.audit;

import static muster.http.audit.Phrases.count;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import muster.protocol.allocation.Allocation;
import muster.protocol.allocation.AllocationEvent;
import muster.protocol.audit.Search;
import muster.protocol.audit.Term;
import muster.protocol.entity.EntityKind;
import muster.protocol.entity.Event;
import muster.protocol.entity.Ids;
import muster.protocol.evaluation.Evaluation;
import muster.protocol.evaluation.EvaluationEvent;
import muster.protocol.evaluation.EvaluationResult;
import muster.protocol.evaluation.EvaluationStatus;
import muster.protocol.job.JobEvent;
import muster.protocol.job.JobId;
import muster.protocol.job.JobOutcome;
import muster.protocol.job.JobVersion;
import muster.protocol.job.Lineage;
import muster.protocol.journal.Entry;
import muster.protocol.node.Node;
import muster.protocol.node.NodeEvent;
import muster.protocol.spec.JobSpec;
import org.jspecify.annotations.Nullable;

/** Puts an entry into a sentence that stands by itself, with the names and numbers that the entry only points to. */
final class Narrator {
    private final Past past;
    private final boolean seesNodes;
    private final Map<String, String> nodeNames = new HashMap<>();

    /** @param seesNodes whether the reader may know how much room the nodes have */
    Narrator(Past past, boolean seesNodes) {
        this.past = past;
        this.seesNodes = seesNodes;
    }

    String tell(Entry entry) {
        Event<?> event = entry.event();
        if (event instanceof AllocationEvent about) {
            return allocation(about, nodeName(entry), entry.time());
        }
        if (event instanceof NodeEvent about) {
            return nodeName(entry) + " " + node(about);
        }
        if (entry.entity().kind() != EntityKind.JOB) {
            return entry.entity() + ": " + event.summary();
        }
        JobId job = JobId.fromKey(entry.entity().key());
        if (event instanceof EvaluationEvent.EvaluationCreated created) {
            return created(entry, created.evaluation());
        }
        if (event instanceof EvaluationEvent.EvaluationFinished finished) {
            return finished(entry, job, finished);
        }
        return "job " + job.id() + job(event);
    }

    private String nodeName(Entry entry) {
        return nodeNames.computeIfAbsent(entry.entity().key(), id -> {
            Node node = past.state().node(id);
            return node != null
                    ? node.info().name()
                    : past.first(past.back().with(Term.nodeItself(id)), NodeEvent.NodeRegistered.class)
                            .map(registration -> ((NodeEvent.NodeRegistered) registration.event())
                                    .info()
                                    .name())
                            .orElse("node " + Ids.brief(id));
        });
    }

    private static String node(NodeEvent event) {
        if (event instanceof NodeEvent.NodeRegistered registered) {
            return "registered with " + registered.info().usable().describe();
        }
        if (event instanceof NodeEvent.NodeFellSilent silent) {
            return "was silent for %d s and was marked %s"
                    .formatted(silent.silence().toSeconds(), silent.status().label());
        }
        if (event instanceof NodeEvent.NodeDrainStarted started) {
            return started.drain().forceAt() == null
                    ? "began to drain, with no deadline"
                    : "began to drain, to be emptied by force at "
                            + started.drain().forceAt().truncatedTo(ChronoUnit.SECONDS);
        }
        if (event instanceof NodeEvent.NodeDrainEnded ended) {
            return ended.complete() ? "finished draining" : "had its drain cancelled";
        }
        return "was " + event.summary();
    }

    private static String job(Event<?> event) {
        if (event instanceof JobEvent.JobRegistered registered) {
            return registered(registered.version());
        }
        if (event instanceof JobEvent.JobPurged purged) {
            JobOutcome outcome = purged.outcome();
            return (purged.collected() ? " had ended, and was removed by garbage collection" : " was purged")
                    + (outcome == null ? "" : ": " + outcome.describe());
        }
        return event instanceof JobEvent.JobStopped ? " was stopped" : ": " + event.summary();
    }

    private static String registered(JobVersion version) {
        Lineage lineage = version.lineage();
        if (lineage != null && version.number() == 0) {
            return (lineage.dispatched() ? " was dispatched from job " : " was launched by the schedule of job ")
                    + lineage.parent().id();
        }
        String opening = " was registered as version " + version.number();
        if (version.isTemplate()) {
            return opening
                    + (version.spec().periodic() == null
                            ? ", to run when it is dispatched"
                            : ", to run on its schedule");
        }
        List<String> wanted = version.spec().groups().stream()
                .map(group -> Phrases.wanted(version.spec().type(), group))
                .toList();
        return opening + ", asking for " + Phrases.list(wanted);
    }

    private String created(Entry entry, Evaluation evaluation) {
        String job = evaluation.job().id();
        String id = Ids.brief(evaluation.id());
        if (evaluation.status() == EvaluationStatus.BLOCKED) {
            Evaluation present = past.state().evaluation(evaluation.id());
            boolean still = present != null && present.isOpen();
            return "job %s %s for room (evaluation %s): %s"
                    .formatted(
                            job,
                            still ? "is waiting" : "waited",
                            id,
                            obstacles(entry, evaluation.job(), evaluation.result(), still));
        }
        return "evaluation %s of job %s was created because %s%s"
                .formatted(
                        id,
                        job,
                        Phrases.reason(evaluation.trigger()),
                        evaluation.waitUntil() == null
                                ? ""
                                : ", to run after %d s, at %s"
                                        .formatted(
                                                Math.max(
                                                        0,
                                                        ChronoUnit.SECONDS.between(
                                                                entry.time(),
                                                                evaluation
                                                                        .waitUntil()
                                                                        .plusMillis(500))),
                                                evaluation.waitUntil().truncatedTo(ChronoUnit.SECONDS)));
    }

    private String finished(Entry entry, JobId job, EvaluationEvent.EvaluationFinished finished) {
        EvaluationResult result = finished.result();
        String subject = "evaluation %s of job %s".formatted(Ids.brief(finished.id()), job.id());
        if (result.status() != EvaluationStatus.COMPLETE) {
            return "%s %s: %s"
                    .formatted(
                            subject,
                            result.status() == EvaluationStatus.FAILED ? "failed" : "was cancelled",
                            result.description());
        }
        int unplaced =
                result.queued().values().stream().mapToInt(Integer::intValue).sum();
        String sentence = subject + " " + Phrases.plan(result.changes().values());
        if (result.failures().isEmpty()) {
            return sentence;
        }
        // A blocked evaluation tells the reasons itself.
        return result.blocked() != null
                ? sentence + ", and found no room for " + count(unplaced, "allocation")
                : sentence + "; " + obstacles(entry, job, result, false);
    }

    private String obstacles(Entry entry, JobId job, EvaluationResult result, boolean still) {
        return new Obstacles(specAt(entry, job), still && seesNodes ? past.state() : null).describe(result);
    }

    private @Nullable JobSpec specAt(Entry entry, JobId job) {
        JobVersion present = past.state().currentVersion(job);
        return past.first(Search.backFrom(entry.index()).with(Term.entity(job.entity())), JobEvent.JobRegistered.class)
                .map(registration -> ((JobEvent.JobRegistered) registration.event())
                        .version()
                        .spec())
                .orElse(present == null ? null : present.spec());
    }

    private static String allocation(AllocationEvent event, String node, Instant time) {
        String subject = "allocation " + Ids.brief(event.id());
        if (event instanceof AllocationEvent.AllocationPlaced placed) {
            Allocation allocation = placed.allocation();
            return "%s (%s, version %d) was placed on %s%s"
                    .formatted(
                            subject,
                            allocation.name(),
                            allocation.version().number(),
                            node,
                            Phrases.placement(allocation));
        }
        if (event instanceof AllocationEvent.AllocationReported reported) {
            return subject + " " + Phrases.report(reported.report(), node, time);
        }
        if (event instanceof AllocationEvent.AllocationLost) {
            return "%s was lost with %s".formatted(subject, node);
        }
        if (event instanceof AllocationEvent.AllocationStopped stopped) {
            return stopped.preemptedBy() != null
                    ? "%s was evicted from %s to make room for allocation %s"
                            .formatted(subject, node, Ids.brief(stopped.preemptedBy()))
                    : "%s on %s was told to stop: %s".formatted(subject, node, stopped.description());
        }
        if (event instanceof AllocationEvent.AllocationMarked marked) {
            return switch (marked.transition()) {
                case MIGRATE -> "%s was marked to move off %s".formatted(subject, node);
                case REPLACE, FORCE_RESCHEDULE -> "%s on %s was marked to be replaced".formatted(subject, node);
                case NONE -> event.summary();
            };
        }
        return event instanceof AllocationEvent.AllocationRemoved
                ? "%s was removed from %s by garbage collection".formatted(subject, node)
                : event.summary();
    }
}
