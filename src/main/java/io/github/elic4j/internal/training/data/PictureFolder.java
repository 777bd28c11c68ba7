package io.github.elic4j.internal.training.data;

import io.github.elic4j.ElicException;
import io.github.elic4j.ElicException.Reason;
import io.github.elic4j.files.Picture;
import io.github.elic4j.internal.batch.FolderListing;
import io.github.elic4j.internal.runtime.MemoryBudget;
import io.github.elic4j.train.Trainer;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A user's pictures, in a seeded order. One that cannot be used is reported once and passed over. Thread-safe. */
public final class PictureFolder {

    private final Path folder;
    private final List<Path> files;
    private final Trainer.Listener listener;
    private final Set<Path> unusable = ConcurrentHashMap.newKeySet();

    private PictureFolder(Path folder, List<Path> files, Trainer.Listener listener) {
        this.folder = folder;
        this.files = List.copyOf(files);
        this.listener = listener;
    }

    /** Every file at any depth, but for hidden ones and what training wrote. */
    public static PictureFolder list(Path folder, long seed, Trainer.Listener listener) throws IOException {
        if (!Files.isDirectory(folder)) {
            throw new IOException(folder + " is not a folder");
        }
        List<Path> files = new ArrayList<>();
        for (FolderListing.Item item : FolderListing.of(folder, null)) {
            if (!isHidden(folder.relativize(item.path())) && !isOutput(item.path())) {
                files.add(item.path());
            }
        }
        Collections.shuffle(files, new Random(Seeds.ORDER.random(seed, 0).nextLong()));
        return new PictureFolder(folder, files, listener);
    }

    /** Whether some run wrote this. Its chart must not be taken for a picture to train on. */
    private static boolean isOutput(Path file) {
        return String.valueOf(file.getFileName()).matches("(?i).*\\.safetensors(\\.(checkpoint|csv|png))?");
    }

    private static boolean isHidden(Path relative) {
        for (Path part : relative) {
            if (part.toString().startsWith(".")) {
                return true;
            }
        }
        return false;
    }

    public List<Path> files() {
        return files;
    }

    public PictureFolder without(List<Path> others) {
        Set<Path> absent =
                Set.copyOf(others.stream().map(PictureFolder::canonical).toList());
        PictureFolder rest = new PictureFolder(
                folder,
                files.stream().filter(file -> !absent.contains(canonical(file))).toList(),
                listener);
        rest.files.stream().filter(unusable::contains).forEach(rest.unusable::add);
        return rest;
    }

    private static Path canonical(Path file) {
        return file.toAbsolutePath().normalize();
    }

    /** The picture whose turn it is, or a random one in place of one that cannot be used. */
    BufferedImage pick(long turn, int smallestSide, SplittableRandom random) throws ElicException {
        for (long at = turn; unusable.size() < files.size(); at = random.nextInt(files.size())) {
            BufferedImage picture = read(files.get((int) (at % files.size())), smallestSide);
            if (picture != null) {
                return picture;
            }
        }
        throw new ElicException(
                Reason.UNSUPPORTED,
                folder + " has no picture of at least " + smallestSide + "x" + smallestSide + " to train on");
    }

    /** Null if the file cannot be used. */
    @Nullable
    public BufferedImage read(Path file, int smallestSide) {
        if (unusable.contains(file)) {
            return null;
        }
        String problem;
        try {
            BufferedImage picture =
                    Picture.read(file, MemoryBudget.largestTrainingPicture()).samples();
            if (Math.min(picture.getWidth(), picture.getHeight()) >= smallestSide) {
                return picture;
            }
            problem = picture.getWidth() + "x" + picture.getHeight() + " has a side under " + smallestSide;
        } catch (IOException e) {
            problem = e instanceof ElicException ? String.valueOf(e.getMessage()) : e.toString();
        }
        // An interrupted read says nothing about the file.
        if (unusable.add(file) && !Thread.currentThread().isInterrupted()) {
            listener.skipped(file, problem);
        }
        return null;
    }
}
