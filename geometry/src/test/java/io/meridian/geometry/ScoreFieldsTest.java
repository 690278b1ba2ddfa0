package io.meridian.geometry;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ScoreFieldsTest {
    @Test
    void aFieldThatIsPutAgainKeepsItsPlace() {
        Score.Builder score = new Score.Builder()
                .distance(2)
                .put(Key.text("a"), "first")
                .put(Key.text("b"), null)
                .put(Key.text("a"), "second");
        assertThat(visited(score))
                .isEqualTo("n=7 t=null distance=2.0 threshold=null alarm=null label=null a=second b=null");
    }

    @Test
    void aTasksOwnFieldReplacesACommonOne() {
        assertThat(visited(new Score.Builder().put(Key.number("threshold"), 3.0)))
                .isEqualTo("n=7 t=null distance=null threshold=3.0 alarm=null label=null");
    }

    private static String visited(Score.Builder score) {
        List<String> fields = new ArrayList<>();
        score.build(Sample.of(new double[] {1}), 7).visit((name, value) -> fields.add(name + "=" + value));
        return String.join(" ", fields);
    }
}
