package io.github.elic4j.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StampTest {
    /** A file that starts as 0640 in the group "users", and records each state that it passes through. */
    private static final class Recorder implements Stamp.Target {
        final List<String> states = new ArrayList<>();
        private final boolean mayChangeGroup;
        private int mode = 0640;
        private String group = "users";

        Recorder(boolean mayChangeGroup) {
            this.mayChangeGroup = mayChangeGroup;
        }

        @Override
        public Stamp stamp() {
            return new Stamp(null, new Access(mode, "me", group));
        }

        @Override
        public void setMode(int other) {
            mode = other;
            states.add(Integer.toOctalString(mode) + " " + group);
        }

        @Override
        public void setGroup(String other) throws IOException {
            if (!mayChangeGroup) {
                throw new IOException("not a member");
            }
            group = other;
            setMode(mode);
        }

        @Override
        public void setOwner(String owner) throws IOException {
            throw new IOException("not root");
        }

        @Override
        public void setModified(FileTime modified) {
            states.add(modified.toString());
        }

        @Override
        public boolean isRefusal(IOException failure) {
            return true;
        }
    }

    @ParameterizedTest
    @CsvSource({"640, 600", "664, 644", "604, 600", "755, 755", "1770, 1700"})
    void aGroupThatCannotBeKeptWidensNothing(String source, String output) throws IOException {
        Recorder file = new Recorder(false);
        new Stamp(null, new Access(Integer.parseInt(source, 8), "her", "family")).applyTo(file);
        assertThat(file.states).containsExactly("600 users", output + " users");
    }

    @Test
    void aNewGroupNeverHasTheOldOnesRights() throws IOException {
        Recorder file = new Recorder(true);
        new Stamp(null, new Access(0604, "me", "banned")).applyTo(file);
        assertThat(file.states).containsExactly("600 users", "600 banned", "604 banned");
    }
}
