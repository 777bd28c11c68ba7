package io.github.elic4j.internal.runtime;

import io.github.elic4j.ElicException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * What the call on this thread holds of the {@link MemoryBudget}. Calls nest, as when a file is read and then encoded. The inner
 * ones then share the outermost one's claim, which lasts until that one ends.
 */
public final class Claim {
    /** A call of the API. */
    public interface Call<T> {
        T run() throws IOException;
    }

    /** What a call will go on to need, once it has a picture of this size. */
    public interface Later {
        Need forPicture(int width, int height);
    }

    /** Input is counted in pieces of this size, and the first is free. */
    private static final int INPUT_PIECE = 8192;

    private static final ScopedValue<Claim> CURRENT = ScopedValue.newInstance();

    private final MemoryQueue.Ticket ticket;
    private @Nullable Later later;
    private long input;
    private long credit = INPUT_PIECE;

    private Claim(MemoryQueue.Ticket ticket) {
        this.ticket = ticket;
    }

    /** Runs a call, and reports an interrupt and a full heap as the API's documentation says. */
    public static <T> T during(Call<T> call) throws IOException {
        if (CURRENT.isBound()) {
            return reported(call);
        }
        try (MemoryQueue.Ticket ticket = MemoryBudget.QUEUE.newTicket()) {
            return ScopedValue.where(CURRENT, new Claim(ticket)).call(() -> reported(call));
        }
    }

    /** For a call of several steps. Its first step waits for them all, since waiting later would hold a picture outside the budget. */
    public static <T> T during(Later later, Call<T> call) throws IOException {
        return during(() -> {
            current().later = later;
            return call.run();
        });
    }

    private static <T> T reported(Call<T> call) throws IOException {
        try {
            return call.run();
        } catch (CancellationException e) {
            if (!Thread.currentThread().isInterrupted()) {
                throw e;
            }
            throw Failures.interrupted(e);
        } catch (OutOfMemoryError e) {
            throw MemoryBudget.exhausted(e);
        }
    }

    private static Claim current() {
        return CURRENT.orElseThrow(() -> new IllegalStateException("memory is claimed only during a call"));
    }

    /**
     * Waits for the memory of a step that makes or reads a picture of this size, or refuses it if it never fits.
     *
     * @throws CancellationException if the thread is interrupted; its flag stays set
     */
    public static void await(Need step, int width, int height) throws ElicException {
        Claim claim = current();
        Need need = claim.later == null ? step : step.plus(claim.later.forPicture(width, height));
        claim.later = null;
        MemoryBudget.require(need.plusPerhaps(claim.input));
        try {
            claim.ticket.admit(need);
        } catch (InterruptedException e) {
            throw cancelled();
        }
    }

    /** Waits until the call may hold this many more bytes of its input, or of copies of it. */
    public static void awaitInput(long bytes) throws ElicException {
        current().addInput(bytes);
    }

    private void addInput(long bytes) throws ElicException {
        input += bytes;
        credit -= bytes;
        if (credit < 0) {
            MemoryBudget.require(new Need("reading the file", 0, input));
            try {
                ticket.addInput(INPUT_PIECE - credit);
            } catch (InterruptedException e) {
                throw cancelled();
            }
            credit = INPUT_PIECE;
        }
    }

    private static CancellationException cancelled() {
        Thread.currentThread().interrupt();
        return new CancellationException("interrupted");
    }

    /** The same stream, whose bytes count as they arrive. They count twice, since they are gathered in pieces and then joined. */
    public static InputStream counting(InputStream stream) {
        Claim claim = CURRENT.isBound() ? CURRENT.get() : null;
        if (claim == null) {
            // The calls that read only a header never wait.
            return stream;
        }
        return new FilterInputStream(stream) {
            private long held;

            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                int count = in.read(into, offset, length);
                held += 2L * Math.max(0, count);
                MemoryBudget.require(held, "reading the file");
                claim.addInput(2L * Math.max(0, count));
                return count;
            }
        };
    }
}
