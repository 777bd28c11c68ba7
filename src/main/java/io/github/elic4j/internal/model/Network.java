package io.github.elic4j.internal.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.elic4j.ElicException;
import io.github.elic4j.internal.entropy.FactorizedPrior;
import io.github.elic4j.internal.model.Layer.Conv;
import io.github.elic4j.internal.runtime.Sha256;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** An architecture with its weights. Immutable and thread-safe. */
public final class Network {

    private final Architecture architecture;
    private final Map<String, Tensor> tensors;
    private final Settings settings;
    private final boolean hasQualitySetting;
    private volatile @Nullable Integer hash;
    private volatile @Nullable PreviewHead previewHead;

    private Network(Map<String, Tensor> tensors, Settings settings) throws ElicException {
        Map<String, Tensor> all = new TreeMap<>();
        if (settings.base() != null) {
            all.putAll(settings.base().network().tensors);
        }
        all.putAll(tensors);
        this.architecture = ArchitectureReader.ofModel(all);
        this.tensors = Collections.unmodifiableMap(all);
        this.settings = settings;
        this.hasQualitySetting = tablesVary();
    }

    /** A model that was fine-tuned at one λ keeps its tables, but with every point the same. */
    private boolean tablesVary() {
        for (Map.Entry<String, Integer> table : architecture.qualityTables().entrySet()) {
            if (tensors.containsKey(table.getKey())) {
                float[] logs = values(table.getKey());
                int channels = table.getValue();
                if (!Arrays.equals(logs, 0, logs.length - channels, logs, channels, logs.length)) {
                    return true;
                }
            }
        }
        return false;
    }

    /** From parameters under their canonical names. Those of an overlay need be only the ones that differ from its base. */
    public static Network of(Map<String, Tensor> tensors, Settings settings) throws ElicException {
        Network network = new Network(tensors, settings);
        for (Map.Entry<String, Tensor> tensor : network.tensors.entrySet()) {
            // The hash leaves the encoder out, so a broken one would write garbage in the name of a sound model.
            if (!network.isFromBase(tensor.getKey()) && !tensor.getValue().isFinite()) {
                throw Safetensors.bad("tensor " + tensor.getKey() + " holds a value that is not a finite number");
            }
        }
        return network;
    }

    public static Network load(Path path) throws IOException {
        return of(Safetensors.read(path));
    }

    /** From a file in any of CompressAI's key layouts. */
    public static Network of(Safetensors file) throws ElicException {
        Network network = of(parameters(file), Settings.read(file.metadata()));
        network.previewHead = PreviewHead.in(file, network.architecture);
        return network;
    }

    /** Without looking at every value. */
    static Network trusted(Safetensors file, int hash) throws ElicException {
        Network network = new Network(parameters(file), Settings.read(file.metadata()));
        network.hash = hash;
        return network;
    }

    private static Map<String, Tensor> parameters(Safetensors file) throws ElicException {
        if (Names.areOfAnotherArchitecture(file.tensors().keySet())) {
            throw Safetensors.bad(
                    "this is a checkpoint of another CompressAI architecture, such as bmshj2018, mbt2018 or cheng2020; only Elic2022Official is supported");
        }
        for (Map.Entry<String, String> other : file.otherTypes().entrySet()) {
            if (!Names.isBuffer(other.getKey())) {
                throw Safetensors.bad(
                        "tensor " + other.getKey() + " has type " + other.getValue() + ", not F16 or F32");
            }
        }
        Map<String, Tensor> tensors = new HashMap<>();
        for (Map.Entry<String, Tensor> stored : file.tensors().entrySet()) {
            String name = Names.canonical(stored.getKey());
            if (!Names.isBuffer(name)
                    && !name.equals(PreviewHead.NAME)
                    && tensors.put(name, stored.getValue()) != null) {
                throw Safetensors.bad("tensor " + name + " is stored under two names");
            }
        }
        return tensors;
    }

    public Architecture architecture() {
        return architecture;
    }

    public Settings settings() {
        return settings;
    }

    /** The one in the model's own file. It suits these very weights, so no network that is made from this one inherits it. */
    public @Nullable PreviewHead previewHead() {
        return previewHead;
    }

    /** Every parameter as it was stored, by sorted canonical name. */
    public Map<String, Tensor> tensors() {
        return tensors;
    }

    /** Whether this is an overlay that leaves the parameter as its base has it. */
    public boolean isFromBase(String name) {
        return settings.base() != null && settings.base().network().tensors.get(name) == tensors.get(name);
    }

    /** The model's file. That of an overlay holds only what is not from its base. */
    public Safetensors toSafetensors() {
        Map<String, Tensor> own = new TreeMap<>(tensors);
        own.keySet().removeIf(this::isFromBase);
        return new Safetensors(own, settings.toMetadata());
    }

    /** False for a single-rate model. */
    public boolean hasQualitySetting() {
        return hasQualitySetting;
    }

    /** A copy of a parameter's values. */
    public float[] values(String name) {
        return Objects.requireNonNull(tensors.get(name), name).floats();
    }

    /** A copy of a convolution's weights, with masked taps zero. */
    public float[] weights(Conv conv) {
        float[] weights = values(conv.weight());
        int taps = conv.kernel() * conv.kernel();
        for (int tap = 0; tap < taps; tap++) {
            if (!conv.hasTap(tap / conv.kernel(), tap % conv.kernel())) {
                for (int i = tap; i < weights.length; i += taps) {
                    weights[i] = 0;
                }
            }
        }
        return weights;
    }

    /** The learned distribution of z. */
    public FactorizedPrior prior() {
        List<float[]> matrices = new ArrayList<>();
        List<float[]> biases = new ArrayList<>();
        List<float[]> factors = new ArrayList<>();
        for (int layer = 0; layer < Names.PRIOR_LAYERS; layer++) {
            matrices.add(values(Names.priorMatrix(layer)));
            biases.add(values(Names.priorBias(layer)));
            if (layer < Names.PRIOR_LAYERS - 1) {
                factors.add(values(Names.priorFactor(layer)));
            }
        }
        return new FactorizedPrior(architecture.hyperChannels(), matrices, biases, factors);
    }

    /** The centre m of each channel of z. */
    public float[] medians() {
        float[] quantiles = values(Names.QUANTILES);
        float[] medians = new float[quantiles.length / 3];
        for (int c = 0; c < medians.length; c++) {
            medians[c] = quantiles[3 * c + 1];
        }
        return medians;
    }

    public boolean has(String name) {
        return tensors.containsKey(name);
    }

    /** A quality table's factor for each channel at a t from 0 to 1; ones if the model lacks the table. */
    public float[] factors(String name, int channels, double t) {
        float[] factors = new float[channels];
        if (!has(name)) {
            Arrays.fill(factors, 1);
            return factors;
        }
        float[] logs = values(name);
        int points = logs.length / channels;
        double at = t * (points - 1);
        int low = Math.min((int) at, points - 2);
        for (int c = 0; c < channels; c++) {
            double below = logs[low * channels + c];
            double above = logs[(low + 1) * channels + c];
            factors[c] = (float) StrictMath.exp(below + (at - low) * (above - below));
        }
        return factors;
    }

    /** Identifies what a decoder needs, whatever the key layout and the stored type. */
    public int hash() {
        Integer known = hash;
        if (known == null) {
            known = computeHash();
            hash = known;
        }
        return known;
    }

    private int computeHash() {
        MessageDigest digest = Sha256.newDigest();
        Set<String> encoderOnly = architecture.encoderOnly();
        Map<String, Conv> convs = new HashMap<>();
        architecture.convs().forEach(conv -> convs.put(conv.weight(), conv));
        digest.update(littleEndian(settings.inputOffset()));
        for (String name : tensors.keySet()) {
            if (!encoderOnly.contains(name)) {
                Conv conv = convs.get(name);
                digest.update(name.getBytes(UTF_8));
                digest.update(littleEndian(
                        conv != null ? weights(conv) : name.equals(Names.QUANTILES) ? medians() : values(name)));
            }
        }
        return ByteBuffer.wrap(digest.digest()).getInt();
    }

    private static ByteBuffer littleEndian(float... values) {
        ByteBuffer bytes = ByteBuffer.allocate(values.length * Float.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        bytes.asFloatBuffer().put(values);
        return bytes;
    }
}
