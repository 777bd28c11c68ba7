package io.github.elic4j.internal.batch;

import io.github.elic4j.Elic;
import io.github.elic4j.ElicCodec;
import io.github.elic4j.ElicException;
import io.github.elic4j.ElicException.Reason;
import io.github.elic4j.files.Manifest;
import io.github.elic4j.internal.formats.SourceFormat;
import io.github.elic4j.internal.runtime.Claim;
import io.github.elic4j.internal.runtime.Failures;
import java.io.IOException;
import java.io.InputStream;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What a folder's file becomes: converted bytes, or a copy of itself. The rules for keeping a file are all here.
 *
 * @param converted null for a copy
 * @param note why the file is kept, or what its conversion has to say
 */
@SuppressWarnings("ArrayRecordComponent")
record Product(
        String name,
        byte @Nullable [] converted,
        Fingerprint source,
        @Nullable String note) {
    /** A smaller saving is not worth a generation of loss, and a file that few programs open. */
    private static final int LEAST_SAVING_PERCENT = 10;

    private static final long LARGEST_ARRAY = Integer.MAX_VALUE - 16;

    static Product of(FileTask task, long size, FileTask.Run run, ElicCodec codec) throws IOException {
        Maker maker = new Maker(task, size, run, codec);
        return run.conversion().isEncoding() ? maker.encoded() : maker.decoded();
    }

    Fingerprint output() {
        return converted == null ? source : Fingerprint.of(converted);
    }

    private static final class Maker {
        private final FileTask task;
        private final long size;
        private final Storage sources;
        private final Storage outputs;
        private final FileConversion conversion;
        private final ElicCodec codec;
        private final byte[] start;

        Maker(FileTask task, long size, FileTask.Run run, ElicCodec codec) throws IOException {
            this.task = task;
            this.size = size;
            this.sources = run.sources();
            this.outputs = run.outputs();
            this.conversion = run.conversion();
            this.codec = codec;
            try (InputStream in = sources.open(task.source())) {
                start = in.readNBytes(SourceFormat.SIGNATURE_BYTES);
            }
        }

        Product encoded() throws IOException {
            byte[] input;
            FileConversion.Result result;
            try {
                input = readPicture();
                result = conversion.convert(codec, input);
            } catch (ElicException e) {
                // A picture's name on an empty file means a transfer that failed.
                if (!isSound(e) || (size == 0 && FolderListing.isPictureName(task.source()))) {
                    throw e;
                }
                return keptInstead(e);
            }
            long length = result.bytes().length;
            if (task.copy() == null
                    || conversion.alwaysConvert()
                    || conversion.changesMoreThanSize()
                    || breaksTarget()
                    || 100 * length <= (100L - LEAST_SAVING_PERCENT) * input.length) {
                return converted(input, result);
            }
            return kept(
                    task.copy(),
                    String.format(
                            Locale.ROOT,
                            "converting would save under %d%%, with %,d bytes for %,d",
                            LEAST_SAVING_PERCENT,
                            length,
                            input.length));
        }

        Product decoded() throws IOException {
            boolean elic = Elic.isElic(start);
            String copy = task.copy();
            if (copy != null && (!elic || OutputNames.isMarked(task.source())) && !wouldUndoStrip()) {
                return kept(copy, "it was never converted");
            }
            if (copy == null || elic) {
                byte[] input = elic ? readAll() : start;
                return converted(input, conversion.convert(codec, input));
            }
            try {
                byte[] input = readPicture();
                return converted(input, conversion.rewrite(codec, input));
            } catch (ElicException e) {
                if (!isSound(e)) {
                    throw e;
                }
                return keptInstead(e);
            }
        }

        /** Whether nothing is wrong with the file or this machine, and it is only beyond what an .elic file can be. */
        private static boolean isSound(ElicException refusal) {
            return switch (refusal.reason()) {
                case UNSUPPORTED, TARGET_UNREACHABLE -> true;
                case TOO_LARGE -> !Failures.isShortOfMemory(refusal);
                default -> false;
            };
        }

        private Product keptInstead(ElicException refusal) throws IOException {
            String why = Failures.describe(refusal);
            if (task.copy() == null) {
                throw refusal;
            } else if (wouldUndoStrip()) {
                throw new ElicException(
                        Reason.UNSUPPORTED,
                        why + "; it is not copied, since that could undo --" + conversion.strip().word + earlierCopy(),
                        refusal);
            } else if (breaksTarget()) {
                throw new ElicException(
                        Reason.TARGET_UNREACHABLE,
                        why + "; it is not copied, since it is larger than --target-bytes",
                        refusal);
            }
            return kept(Elic.isElic(start) ? OutputNames.ofElicCopy(task.copy()) : task.copy(), why);
        }

        /** It may be all that is left of the file, so it is the user's to remove. */
        private String earlierCopy() throws IOException {
            Manifest.Entry earlier = task.earlier();
            return earlier != null && outputs.status(earlier.output()) != null
                    ? "; " + earlier.output() + " from an earlier run is still in the output folder"
                    : "";
        }

        /** Any file may name a place, a sidecar above all. */
        private boolean wouldUndoStrip() {
            return conversion.strip() != Strip.NOTHING && start.length > 0;
        }

        private boolean breaksTarget() {
            return conversion.encodeOptions().targetBytes().stream().anyMatch(target -> size > target);
        }

        /** Refuses anything else, such as a long video, by its first bytes. */
        private byte[] readPicture() throws IOException {
            SourceFormat.of(start);
            return readAll();
        }

        private byte[] readAll() throws IOException {
            if (size > LARGEST_ARRAY) {
                throw new ElicException(Reason.UNSUPPORTED, "a picture file of over 2 GB is not read");
            }
            try (InputStream in = sources.open(task.source())) {
                return Claim.counting(in).readAllBytes();
            }
        }

        private Product converted(byte[] input, FileConversion.Result result) {
            return new Product(task.output(), result.bytes(), Fingerprint.of(input), result.note());
        }

        private Product kept(String name, String why) throws IOException {
            return new Product(name, null, Fingerprint.of(sources, task.source()), why);
        }
    }
}
