package io.meridian.geometry;

import static io.meridian.geometry.Fixtures.CATALOG;
import static io.meridian.geometry.Fixtures.model;
import static io.meridian.geometry.Fixtures.options;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.meridian.geometry.option.BadOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CatalogTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            manifold=sphere                                          | task        | needs task
            task=maen                                                | task        | did you mean mean
            task=mean                                                | manifold    | needs manifold
            task=mean; manifold=shpere                               | manifold    | did you mean sphere
            task=mean; manifold=so3; as=quaternion                   | as          | the choices are matrix, xyzw
            task=mean; manifold=sphere; dimm=3                       | dimm        | did you mean dim
            task=mean; manifold=sphere; dim=2.5                      | dim         | whole number
            task=mean; manifold=sphere; dim=1                        | dim         | at least 2
            task=mean; manifold=sphere; rank=2                       | rank        | does not apply
            task=mean; manifold=sphere; as=latlong                   | as          | did you mean latlon
            task=mean; manifold=spd; dim=100000                      | dim         | over the limit
            task=mean; manifold=sphere; step=poly:1,0.5,0            | step        | 0.5 < alpha <= 1
            task=mean; manifold=sphere; step=constant:-1             | step        | positive
            task=mean; manifold=sphere; step=0.1                     | step        | constant:g
            task=mean; manifold=sphere; init=[1,0                    | init        | JSON
            task=mean; manifold=sphere; dim=2; init=[3,0]            | init        | length 3
            task=mean; manifold=sphere; dim=2; init-weight=4         | init-weight | needs init
            task=pca; dim=4                                          | rank        | needs rank
            task=pca; dim=4; rank=1; band=100-140; rate=256          | band        | half the rate
            task=pca; dim=4; rank=1; band=8-12                       | rate        | needs rate
            task=pca; dim=4; rank=1; window=9                        | window      | does not apply
            task=mean; manifold=spd; dim=8; window=8; covariance=sample | window   | use 9 rows
            task=mean; manifold=spd; dim=8; hop=8                    | hop         | needs window
            task=mean; manifold=spd; dim=8; epoch=9:3                | epoch       | A < B
            task=mean; manifold=spd; dim=8; window=1000000           | window      | over the limit
            task=mean; manifold=sphere; dim=3; window=9              | manifold    | use manifold spd
            task=mean; manifold=sphere; dim=3; standardize=9         | manifold    | raw rows
            task=kmeans; manifold=so3                                | clusters    | needs clusters
            task=pca; dim=4; rank=2; method=optimistic               | step        | try step poly
            task=regression; dim=4; method=proximal                  | step        | try step poly
            task=regression; dim=4; manifold=sphere                  | manifold    | learns on euclidean
            task=bilinear-game; dim=2                                | step        | extragradient
            task=bilinear-game; manifold=torus; dim=2                | manifold    | task oracle
            task=oracle; manifold=sphere; dim=3; method=proximal     | method      | extragradient
            task=oracle; manifold=so3; as=rotvec                     | as          | oracle value
            task=mean; manifold=sphere; dim=3; play=alternating      | play        | product
            task=mean; manifold=so3; method=gradient,proximal        | method      | 1 player
            task=mean; manifold=so3 x sphere                         | manifold    | dim is missing
            task=pca; dim=4; rank=5                                  | dim         | at least 5
            task=pca; rank=2; manifold=sphere                        | manifold    | grassmann
            task=pca; dim=4; rank=2; step=constant:1; half-life=9    | half-life   | step: auto
            """)
    void aWrongOptionIsNamedWithTheRemedy(String options, String option, String remedy) {
        BadOption refusal = catchThrowableOfType(BadOption.class, () -> model(options));
        assertThat(refusal).hasMessageContaining(remedy);
        assertThat(refusal.option()).isEqualTo(option);
    }

    @Test
    void aSizeCanBeRequired() {
        assertThatThrownBy(CATALOG.learner(options("task=mean; manifold=spd"))::requireSize)
                .hasMessageContaining("dim is missing");
    }
}
