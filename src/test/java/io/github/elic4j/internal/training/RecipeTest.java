package io.github.elic4j.internal.training;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.github.elic4j.train.Loop;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RecipeTest {
    @Test
    void theScheduleWarmsUpDecaysAndClosesTheLoop() {
        Recipe recipe = Recipe.forNewModel("tiny")
                .with(Map.of(Recipe.STEPS, "1000", Recipe.LEARNING_RATE, "1", Recipe.OPEN_SHARE, "0.25"));
        assertThat(recipe.learningRateAt(0)).isEqualTo(0.02);
        assertThat(recipe.learningRateAt(200)).isEqualTo(1);
        assertThat(recipe.learningRateAt(650)).isCloseTo(0.5, within(1e-9));
        assertThat(recipe.loopAt(249)).isEqualTo(Loop.OPEN);
        assertThat(recipe.loopAt(250)).isEqualTo(Loop.CLOSED);
    }
}
