package io.github.elic4j.internal.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import io.github.elic4j.ElicException;
import io.github.elic4j.internal.runtime.MemoryBudget;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The contents of a safetensors file.
 *
 * @param tensors the F16 and F32 tensors, by sorted name
 * @param otherTypes the stored type of each tensor that is neither, by name
 */
public record Safetensors(Map<String, Tensor> tensors, Map<String, String> metadata, Map<String, String> otherTypes) {
    private static final String METADATA = "__metadata__";
    private static final int MAX_HEADER_BYTES = 8 << 20;
    private static final String CONVERT_PICKLE = "python -c \"import sys, torch, safetensors.torch as st;"
            + " c = torch.load(sys.argv[1], map_location='cpu', weights_only=True);"
            + " c = next((c[k] for k in ('state_dict', 'network', 'model_state_dict') if k in c), c);"
            + " st.save_file({k: v.contiguous().clone() for k, v in c.items()}, sys.argv[2])\""
            + " IN.pth.tar OUT.safetensors";

    public Safetensors {
        tensors = Collections.unmodifiableMap(new TreeMap<>(tensors));
        metadata = Collections.unmodifiableMap(new TreeMap<>(metadata));
        otherTypes = Map.copyOf(otherTypes);
    }

    public Safetensors(Map<String, Tensor> tensors, Map<String, String> metadata) {
        this(tensors, metadata, Map.of());
    }

    /** Reads the whole file outside the heap. It is copied, not mapped, so the file may be replaced afterwards. */
    public static Safetensors read(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path)) {
            checkSize(channel.size());
            ByteBuffer file = ByteBuffer.allocateDirect((int) channel.size());
            int read = 0;
            while (file.hasRemaining() && read >= 0) {
                read = channel.read(file);
            }
            return parse(file.flip());
        }
    }

    /** Reads a stream to its end, and leaves it open. */
    public static Safetensors read(InputStream in) throws IOException {
        try {
            byte[] bytes = in.readNBytes(MemoryBudget.largestModelFile() + 1);
            checkSize(bytes.length);
            return parse(ByteBuffer.allocateDirect(bytes.length).put(bytes).flip());
        } catch (OutOfMemoryError e) {
            throw MemoryBudget.exhausted(e);
        }
    }

    private static void checkSize(long bytes) throws ElicException {
        if (bytes > MemoryBudget.largestModelFile()) {
            throw new ElicException(
                    ElicException.Reason.TOO_LARGE,
                    "the model file has " + bytes + " bytes; this JVM can hold " + MemoryBudget.largestModelFile());
        }
    }

    /** The tensors are views of {@code bytes}, which must not change afterwards. */
    public static Safetensors parse(ByteBuffer bytes) throws ElicException {
        ByteBuffer file = bytes.slice().order(ByteOrder.LITTLE_ENDIAN);
        if (file.remaining() < Long.BYTES) {
            throw bad("not a safetensors file: it has only " + file.remaining() + " bytes");
        }
        long headerLength = file.getLong();
        if (headerLength < 2 || headerLength > MAX_HEADER_BYTES) {
            throw isPickle(file)
                    ? bad("this is a PyTorch pickle, which is never opened; convert it with: " + CONVERT_PICKLE)
                    : bad("not a safetensors file: it does not begin with a header length");
        }
        if (headerLength > file.remaining()) {
            throw bad("the safetensors file is truncated in its header");
        }
        byte[] header = new byte[(int) headerLength];
        file.get(header);
        try {
            return parse(JsonParser.parseString(new String(header, UTF_8)).getAsJsonObject(), file.slice());
        } catch (JsonParseException
                | IllegalStateException
                | UnsupportedOperationException
                | NumberFormatException
                | ArithmeticException e) {
            throw new ElicException(ElicException.Reason.BAD_MODEL, "the safetensors header is malformed", e);
        }
    }

    private static Safetensors parse(JsonObject header, ByteBuffer data) throws ElicException {
        Map<String, Tensor> tensors = new TreeMap<>();
        Map<String, String> metadata = new TreeMap<>();
        Map<String, String> otherTypes = new TreeMap<>();
        long claimed = 0;
        for (Map.Entry<String, JsonElement> entry : header.entrySet()) {
            String name = entry.getKey();
            JsonObject fields = entry.getValue().getAsJsonObject();
            if (name.equals(METADATA)) {
                fields.asMap().forEach((key, value) -> metadata.put(key, value.getAsString()));
                continue;
            }
            if (!fields.has("dtype") || !fields.has("shape") || !fields.has("data_offsets")) {
                throw bad("tensor " + name + " lacks its dtype, shape or data_offsets");
            }
            String type = fields.get("dtype").getAsString();
            if (type.equals("F16") || type.equals("F32")) {
                Tensor tensor = tensor(name, fields, type.equals("F16"), data);
                tensors.put(name, tensor);
                claimed += tensor.bytes().capacity();
            } else {
                otherTypes.put(name, type);
            }
        }
        // Overlapping tensors would let a small file stand for a huge network.
        if (claimed > data.capacity()) {
            throw bad("the tensors of the safetensors file overlap");
        }
        return new Safetensors(tensors, metadata, otherTypes);
    }

    private static Tensor tensor(String name, JsonObject fields, boolean half, ByteBuffer data) throws ElicException {
        int[] shape = sizes(name, fields.get("shape"));
        int[] offsets = sizes(name, fields.get("data_offsets"));
        long length = half ? Short.BYTES : Float.BYTES;
        for (int size : shape) {
            length = Math.multiplyExact(length, size);
        }
        if (offsets.length != 2 || offsets[1] - offsets[0] != length) {
            throw bad("tensor " + name + " has offsets that do not fit its shape " + Arrays.toString(shape));
        }
        if (offsets[1] > data.capacity()) {
            throw bad("the safetensors file is truncated in tensor " + name);
        }
        return new Tensor(shape, data.slice(offsets[0], (int) length), half);
    }

    private static int[] sizes(String name, JsonElement array) throws ElicException {
        JsonArray elements = array.getAsJsonArray();
        int[] sizes = new int[elements.size()];
        for (int i = 0; i < sizes.length; i++) {
            sizes[i] = Integer.parseInt(elements.get(i).getAsString());
            if (sizes[i] < 0) {
                throw bad("tensor " + name + " has a negative size or offset");
            }
        }
        return sizes;
    }

    /** {@code torch.save} writes a zip archive or, in old versions, a bare pickle. */
    private static boolean isPickle(ByteBuffer file) {
        return file.getInt(0) == 0x04034b50 || (file.get(0) == (byte) 0x80 && file.get(1) >= 2 && file.get(1) <= 5);
    }

    /** Writes each tensor in its stored type, and leaves the stream open. */
    public void write(OutputStream out) throws IOException {
        JsonObject header = new JsonObject();
        if (!metadata.isEmpty()) {
            JsonObject entries = new JsonObject();
            metadata.forEach(entries::addProperty);
            header.add(METADATA, entries);
        }
        List<ByteBuffer> parts = new ArrayList<>();
        long offset = 0;
        for (Map.Entry<String, Tensor> entry : tensors.entrySet()) {
            Tensor tensor = entry.getValue();
            JsonArray shape = new JsonArray();
            Arrays.stream(tensor.shape()).forEach(shape::add);
            JsonArray offsets = new JsonArray();
            offsets.add(offset);
            offset += tensor.bytes().capacity();
            offsets.add(offset);
            JsonObject fields = new JsonObject();
            fields.addProperty("dtype", tensor.isHalf() ? "F16" : "F32");
            fields.add("shape", shape);
            fields.add("data_offsets", offsets);
            header.add(entry.getKey(), fields);
            parts.add(tensor.bytes());
        }
        String json = header.toString();
        byte[] padded = (json + " ".repeat(-json.getBytes(UTF_8).length & 7)).getBytes(UTF_8);
        out.write(ByteBuffer.allocate(Long.BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putLong(padded.length)
                .array());
        out.write(padded);
        WritableByteChannel channel = Channels.newChannel(out);
        for (ByteBuffer part : parts) {
            while (part.hasRemaining()) {
                channel.write(part);
            }
        }
    }

    static ElicException bad(String message) {
        return new ElicException(ElicException.Reason.BAD_MODEL, message);
    }
}
