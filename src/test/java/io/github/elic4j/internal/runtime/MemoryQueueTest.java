package io.github.elic4j.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class MemoryQueueTest {
    /** 700 for work, and 100 for input. */
    private final MemoryQueue queue = new MemoryQueue(800);

    private interface Step {
        void on(MemoryQueue.Ticket ticket) throws InterruptedException;
    }

    /** A call on a thread of its own, which has either got through or is waiting by the time that it is built. */
    private final class Caller {
        final MemoryQueue.Ticket ticket = queue.newTicket();
        final Thread thread;
        volatile boolean through;

        Caller(Step step) {
            thread = new Thread(() -> {
                try {
                    step.on(ticket);
                    through = true;
                } catch (InterruptedException e) {
                    ticket.close();
                }
            });
            thread.start();
            while (thread.isAlive() && !(LockSupport.getBlocker(thread) instanceof Condition)) {
                Thread.yield();
            }
        }

        boolean getsThrough() throws InterruptedException {
            thread.join();
            return through;
        }
    }

    private Caller running(long bytes) {
        return new Caller(ticket -> ticket.admit(new Need("", 0, bytes)));
    }

    @Test
    void aSmallCallDoesNotOvertakeALargeOne() throws InterruptedException {
        Caller first = running(400);
        Caller large = running(600);
        Caller small = running(200);
        assertThat(List.of(first.through, large.through, small.through)).containsExactly(true, false, false);
        first.ticket.close();
        assertThat(large.getsThrough()).isTrue();
        assertThat(small.through).isFalse();
        large.ticket.close();
        assertThat(small.getsThrough()).isTrue();
    }

    @Test
    void anInterruptedCallLeavesTheLineToTheNext() throws InterruptedException {
        running(400);
        Caller large = running(600);
        Caller small = running(200);
        large.thread.interrupt();
        assertThat(large.getsThrough()).isFalse();
        assertThat(small.getsThrough()).isTrue();
    }

    @Test
    void aCallLargerThanTheBudgetRunsAlone() throws InterruptedException {
        Caller huge = running(5000);
        Caller small = running(1);
        assertThat(List.of(huge.through, small.through)).containsExactly(true, false);
        huge.ticket.close();
        assertThat(small.getsThrough()).isTrue();
    }

    @Test
    void sharedWeightsCountOnceAndUntilTheirLastUserEnds() throws InterruptedException {
        Step sharing = ticket -> ticket.admit(new Need("", 0, 100, Map.of("weights", 500L)));
        Caller one = new Caller(sharing);
        Caller two = new Caller(sharing);
        assertThat(two.through).isTrue();
        one.ticket.close();
        Caller other = running(200);
        assertThat(other.through).isFalse();
        two.ticket.close();
        assertThat(other.getsThrough()).isTrue();
        assertThat(running(500).through).isTrue();
    }

    @Test
    void aRunningCallNeverWaitsAgain() {
        running(300);
        assertThat(new Caller(ticket -> {
                            ticket.admit(new Need("", 0, 300));
                            ticket.addInput(1000);
                            ticket.admit(new Need("", 0, 600));
                        })
                        .through)
                .isTrue();
    }

    @Test
    void aStalledSenderHoldsOnlyWhatItHasSent() throws InterruptedException {
        assertThat(new Caller(ticket -> ticket.addInput(60)).through).isTrue();
        Caller large = new Caller(ticket -> ticket.addInput(5000));
        assertThat(large.through).isTrue();
        Caller secondLarge = new Caller(ticket -> ticket.addInput(5000));
        assertThat(secondLarge.through).isFalse();
        assertThat(new Caller(ticket -> ticket.addInput(40)).through).isTrue();
        large.ticket.admit(new Need("", 0, 100));
        assertThat(secondLarge.getsThrough()).isTrue();
    }

    @Test
    void aLargerBudgetLetsWaitingCallsIn() throws InterruptedException {
        running(600);
        Caller second = running(600);
        queue.setBudget(1600);
        assertThat(second.getsThrough()).isTrue();
    }
}
