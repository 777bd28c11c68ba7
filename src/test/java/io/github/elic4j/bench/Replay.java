package io.github.elic4j.bench;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.stream.Stream;

/** Plays a {@link Trace} on any number of workers, by the rules of the real ones. It knows nothing of caches or of memory's speed. */
final class Replay {
    /** A strand under way. */
    private static final class Team {
        final Iterator<Trace.Op> ops;
        final Deque<Long> tasks = new ArrayDeque<>();
        int threads;
        int helpers;
        boolean joining;

        Team(Trace.Strand strand) {
            ops = strand.ops().iterator();
        }
    }

    private static final class Worker {
        /** The call's team, and on top of it an errand's. */
        final Deque<Team> leads = new ArrayDeque<>();

        Team helps;
        long busyUntil;
    }

    private final List<Team> teams = new ArrayList<>();
    private final Deque<Trace.Strand> waiting = new ArrayDeque<>();
    private int atOnce;
    private long now;

    private Replay() {}

    static double seconds(Trace.Strand call, int workers) {
        return new Replay().play(call, workers) / 1e9;
    }

    private long play(Trace.Strand call, int count) {
        List<Worker> idle =
                new ArrayList<>(Stream.generate(Worker::new).limit(count).toList());
        PriorityQueue<Worker> busy = new PriorityQueue<>(Comparator.comparingLong(worker -> worker.busyUntil));
        lead(idle.get(0), call);
        while (true) {
            // Leaders come first, since what they do gives the others work.
            idle.sort(Comparator.comparing(worker -> worker.leads.isEmpty()));
            for (Iterator<Worker> each = idle.iterator(); each.hasNext(); ) {
                Worker worker = each.next();
                long nanos = next(worker);
                if (nanos >= 0) {
                    worker.busyUntil = now + nanos;
                    busy.add(worker);
                    each.remove();
                }
            }
            if (teams.isEmpty()) {
                return now;
            }
            Worker done = busy.remove();
            now = done.busyUntil;
            if (done.helps != null) {
                done.helps.helpers--;
                done.helps = null;
            }
            idle.add(done);
        }
    }

    private long lead(Worker worker, Trace.Strand strand) {
        worker.leads.push(new Team(strand));
        teams.add(worker.leads.peek());
        return 0;
    }

    /** How long the worker's next piece of work takes, or -1 if there is none. */
    private long next(Worker worker) {
        Team own = worker.leads.peek();
        if ((own == null || own.joining) && !waiting.isEmpty() && teams.size() - 1 < atOnce) {
            return lead(worker, waiting.remove());
        } else if (own != null && !own.tasks.isEmpty()) {
            return own.tasks.remove();
        } else if (own != null && own.helpers == 0 && !(own.joining && teams.size() > 1)) {
            return advance(worker, own);
        }
        for (Team team : teams) {
            if (!team.tasks.isEmpty() && team.helpers < team.threads - 1) {
                team.helpers++;
                worker.helps = team;
                return team.tasks.remove();
            }
        }
        return -1;
    }

    private long advance(Worker worker, Team own) {
        if (!own.ops.hasNext()) {
            teams.remove(worker.leads.pop());
            return 0;
        }
        Trace.Op op = own.ops.next();
        own.joining = op instanceof Trace.Join;
        if (op instanceof Trace.Step step) {
            own.tasks.addAll(step.nanos());
            own.threads = step.threads();
        } else if (op instanceof Trace.Fork fork) {
            waiting.addAll(fork.errands());
            atOnce = fork.atOnce();
        }
        return op instanceof Trace.Serial serial ? serial.nanos() : 0;
    }
}
