package io.meridian.connectors.record;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One test of the option {@code where}, such as {@code wind_dir != 0}.
 *
 * @param number the value, or NaN if it is text, as any value in quotes is
 */
public record Condition(String column, String operator, String value, double number) {
    private static final Pattern FORM =
            Pattern.compile("\\s*([^=!<>]*[^=!<>\\s])\\s*(==?|!=|<=?|>=?)\\s*([^=<>]*?)\\s*");
    private static final Pattern QUOTED = Pattern.compile("^(['\"])(.*)\\1$");

    /** The tests of a list that is separated by commas. */
    static List<Condition> all(@Nullable String where) {
        return InputOptions.split(where).stream().map(Condition::parse).toList();
    }

    private static Condition parse(String text) {
        Matcher parts = FORM.matcher(text);
        double number = parts.matches() ? Decimals.parse(parts.group(3)) : Double.NaN;
        if (!parts.matches() || (Double.isNaN(number) && !parts.group(2).matches("[=!]=?"))) {
            throw new IllegalArgumentException(
                    "where cannot be " + Text.quote(text)
                            + "; write tests such as 'speed > 0, state != idle', with = or != for text, and also < <= > >= for numbers");
        }
        String value = QUOTED.matcher(parts.group(3)).replaceFirst("$2");
        return new Condition(parts.group(1), parts.group(2), value, number);
    }

    public boolean isNumeric() {
        return !Double.isNaN(number);
    }

    public boolean holds(String cell) {
        return cell.equals(value) != operator.equals("!=");
    }

    /** A missing number meets only {@code !=}. */
    public boolean holds(double cell) {
        return switch (operator) {
            case "!=" -> cell != number;
            case "<" -> cell < number;
            case "<=" -> cell <= number;
            case ">" -> cell > number;
            case ">=" -> cell >= number;
            default -> cell == number;
        };
    }
}
