package io.meridian.connectors.codec;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.io.IOContext;
import com.fasterxml.jackson.core.json.UTF8StreamJsonParser;
import com.fasterxml.jackson.core.sym.ByteQuadsCanonicalizer;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Jackson's parser, which can also take a list of numbers straight from the bytes. Such lists are most of every record,
 * and token by token each digit would be copied first. It reports no errors: anything unusual is left to Jackson.
 */
final class NumberListParser extends UTF8StreamJsonParser {
    private static final VarHandle EIGHT_BYTES =
            MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    /** Longer numbers are rare, and fall under Jackson's limit. */
    private static final int MAX_NUMBER_LENGTH = 40;

    private static final int NONE = -1;

    /** A parser remembers the names of all fields that it meets, so it is replaced after so many bytes. */
    private static final int LIFETIME_BYTES = 1 << 20;

    private boolean kept;
    private long bytesRead;

    /** Gives the parser of one record to the next, since setting one up costs as much as reading several numbers. */
    static final class Reuse {
        private @Nullable NumberListParser last;

        /** The parser that this gave before must no longer be in use. */
        JsonParser parserOf(byte[] bytes, int offset, int length) throws IOException {
            if (last != null && startsAsObject(bytes, offset, length) && last.moveTo(bytes, offset, length)) {
                return last;
            }
            JsonParser json = Json.FACTORY.createParser(bytes, offset, length);
            if (json instanceof NumberListParser next) {
                if (last != null) {
                    last.kept = false;
                    last.close();
                }
                next.kept = true;
                last = next;
            }
            return json;
        }
    }

    /** Makes this parser for bytes that start as an object in UTF-8 does. */
    static final class Factory extends JsonFactory {
        private static final long serialVersionUID = 1;

        Factory(JsonFactoryBuilder settings) {
            super(settings);
        }

        @Override
        protected JsonParser _createParser(byte[] bytes, int offset, int length, IOContext context) throws IOException {
            if (!startsAsObject(bytes, offset, length)) {
                return super._createParser(bytes, offset, length, context);
            }
            ByteQuadsCanonicalizer names = _byteSymbolCanonicalizer.makeChildOrPlaceholder(_factoryFeatures);
            return new NumberListParser(context, _parserFeatures, names, bytes, offset, offset + length);
        }
    }

    private NumberListParser(
            IOContext context, int features, ByteQuadsCanonicalizer names, byte[] bytes, int from, int to) {
        super(context, features, null, null, names, bytes, from, to, 0, false);
    }

    private static boolean startsAsObject(byte[] bytes, int offset, int length) {
        return length >= 2 && bytes[offset] == '{' && bytes[offset + 1] != 0;
    }

    /** Returns false unless the last record was read to its end, which leaves nothing of it behind. */
    private boolean moveTo(byte[] bytes, int offset, int length) {
        bytesRead += length;
        if (_currToken != null || !_parsingContext.inRoot() || bytesRead > LIFETIME_BYTES) {
            return false;
        }
        _inputBuffer = bytes;
        _inputPtr = offset;
        _inputEnd = offset + length;
        _currInputProcessed = -offset;
        _currInputRowStart = offset;
        _currInputRow = 1;
        return true;
    }

    /** Jackson also calls this at the end of the bytes. */
    @Override
    public void close() throws IOException {
        if (!kept) {
            super.close();
        }
    }

    /**
     * Call at the start of a list. If it holds only finite numbers, passes them on and moves to just before its end.
     * Otherwise returns false and has not moved; the caller must forget what it was passed.
     */
    boolean readNumbers(DoubleConsumer out) {
        int at = _inputPtr;
        while (true) {
            int start = afterSpaces(at);
            int end = afterNumber(start);
            if (end == NONE || end - start > MAX_NUMBER_LENGTH) {
                return false;
            }
            double number = JavaDoubleParser.parseDouble(_inputBuffer, start, end - start);
            at = afterSpaces(end);
            byte next = peek(at);
            if (Double.isInfinite(number) || (next != ',' && next != ']')) {
                return false;
            }
            // To Jackson -0 is a whole number, which has no sign.
            out.accept(end - start == 2 ? number + 0.0 : number);
            if (next == ']') {
                _inputPtr = at;
                return true;
            }
            at++;
        }
    }

    /** JSON's grammar, which is narrower than Java's. */
    private int afterNumber(int start) {
        // Without a branch, since signs come at random.
        int first = start + ((((peek(start) & 0xFF) ^ '-') - 1) >>> 31);
        int at = peek(first) == '0' ? first + 1 : afterDigits(first);
        if (at != NONE && peek(at) == '.') {
            at = afterDigits(at + 1);
        }
        if (at != NONE && (peek(at) == 'e' || peek(at) == 'E')) {
            at = afterDigits(peek(at + 1) == '-' || peek(at + 1) == '+' ? at + 2 : at + 1);
        }
        return at;
    }

    /** The end of one or more digits, or {@link #NONE}. */
    private int afterDigits(int start) {
        int at = start;
        int run = Long.BYTES;
        while (run == Long.BYTES && at + Long.BYTES <= _inputEnd) {
            long word = (long) EIGHT_BYTES.get(_inputBuffer, at);
            // The top bit is set in the first byte that is above '9' or below '0', and in none before it.
            long others = ((word + 0x4646464646464646L) | (word - 0x3030303030303030L)) & 0x8080808080808080L;
            run = Long.numberOfTrailingZeros(others) / Byte.SIZE;
            at += run;
        }
        while (peek(at) >= '0' && peek(at) <= '9') {
            at++;
        }
        return at == start ? NONE : at;
    }

    private int afterSpaces(int start) {
        int at = start;
        while (peek(at) == ' ') {
            at++;
        }
        return at;
    }

    private byte peek(int at) {
        return at < _inputEnd ? _inputBuffer[at] : 0;
    }
}
