package io.meridian.sql;

import io.meridian.geometry.option.BadOption;
import io.meridian.job.config.BadConfig;
import io.meridian.job.config.ModelOptions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.functions.FunctionDefinition;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.inference.ArgumentCount;
import org.apache.flink.table.types.inference.CallContext;
import org.apache.flink.table.types.inference.ConstantArgumentCount;
import org.apache.flink.table.types.inference.InputTypeStrategy;
import org.apache.flink.table.types.inference.Signature;
import org.apache.flink.table.types.logical.LogicalType;

/** What the functions check of a call while its query is planned. */
final class Calls {
    /** For a function that has been specialized to a call, which passed its check before. */
    static final InputTypeStrategy CHECKED = internal(ConstantArgumentCount.any(), call -> {});

    private Calls() {}

    /** The options that a literal spells. */
    static Map<String, String> options(CallContext call, int position) {
        return ModelOptions.parse(literal(call, position, "the options, such as '{manifold: sphere, dim: 3}',"));
    }

    static String literal(CallContext call, int position, String what) {
        Optional<String> text =
                call.isArgumentLiteral(position) ? call.getArgumentValue(position, String.class) : Optional.empty();
        return text.orElseThrow(() -> new ValidationException(what + " must be a string literal"));
    }

    static LogicalType type(CallContext call, int position) {
        return call.getArgumentDataTypes().get(position).getLogicalType();
    }

    /** Takes the arguments of a call that passes the check as they are, in Flink's internal classes, so that none is copied. */
    static InputTypeStrategy internal(ArgumentCount count, Consumer<CallContext> check, String... signature) {
        return new Checked(count, check, true, List.of(signature));
    }

    /** For a function whose arguments are declared already, and whose types Flink does not let change yet. */
    static InputTypeStrategy declared(Consumer<CallContext> check) {
        return new Checked(ConstantArgumentCount.any(), check, false, List.of());
    }

    private record Checked(ArgumentCount count, Consumer<CallContext> check, boolean internal, List<String> signature)
            implements InputTypeStrategy {
        @Override
        public ArgumentCount getArgumentCount() {
            return count;
        }

        @Override
        public Optional<List<DataType>> inferInputTypes(CallContext call, boolean throwOnFailure) {
            try {
                check.accept(call);
            } catch (BadOption | BadConfig | ValidationException e) {
                return call.fail(throwOnFailure, "%s", e.getMessage());
            }
            List<DataType> types = call.getArgumentDataTypes();
            return Optional.of(
                    internal ? types.stream().map(DataType::toInternal).toList() : types);
        }

        @Override
        public List<Signature> getExpectedSignatures(FunctionDefinition definition) {
            return List.of(
                    Signature.of(signature.stream().map(Signature.Argument::of).toList()));
        }
    }
}
