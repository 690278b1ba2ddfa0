package io.meridian.geometry;

import io.meridian.geometry.annotation.PublicApi;
import io.meridian.geometry.option.BadOption;
import io.meridian.geometry.option.BadSize;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What is known about one stream. Give it samples with {@link #learn}, and ask for its {@link #estimate} at any time. Its
 * memory does not grow with the stream. It belongs to the thread of the {@link Learner} that made it.
 */
@PublicApi
public interface Model {
    /** The {@link #waitMillis} of a model that holds nothing back. */
    long NOT_WAITING = -1;

    /** The {@link #silentAfterMillis} of a model without {@code silent-after}. */
    long NEVER_SILENT = -1;

    /** {@link #learn(Sample, Listener)} with nobody listening. */
    default void learn(Sample sample) {
        learn(sample, Listener.NONE);
    }

    /**
     * Takes in one sample, or one raw row where the options prepare samples from rows. The caller may then reuse it.
     *
     * @param listener hears of scores, and of bad samples that were prepared from good rows. It must not call a model of
     *     the same learner
     * @throws BadSample after counting it; nothing else has changed
     * @throws BadSize if this sample was to set the size, and the options make no sense at that size
     */
    void learn(Sample sample, Listener listener);

    /**
     * {@link #learn}, for a caller that reads several sources at different speeds. Under {@code lateness} the row is only
     * held, as far as there is room, until {@link #advance} or {@link #release}.
     */
    void offer(Sample sample, Listener listener);

    /** The stream has reached this time: learns the held rows that are at least {@code lateness} older. */
    void advance(long time, Listener listener);

    /**
     * Learns all rows that wait for others, as at the end of the stream or after a silence. The model can go on. Its
     * commands do this first, with nobody listening.
     */
    void release(Listener listener);

    /** After how long a silence to call {@link #release}, or {@link #NOT_WAITING}. */
    long waitMillis();

    /**
     * Takes in as many leading samples of a run as can be learnt together, which is quicker than one by one and has the
     * same effect, but for rounding. They have weight 1 and no time. It may be none, and is never a bad one: give the next
     * to {@link #learn}, and go on.
     *
     * @param run a view of the first of {@code count} samples that lie side by side in one array; it is moved
     * @return how many were taken in
     */
    int learnRun(Numbers run, int count);

    /** Notes the time of a sample that was taken in, unless it is {@link Sample#NO_TIME}. */
    void stamp(long sampleTime);

    /** {@link #stamp(long)} with the sample's numbers, by which the model also notices repeats. */
    void stamp(Numbers sample, long sampleTime);

    /** The number of the open query, or {@link Sample#NO_QUERY} if the task asks none. Publish at once when it changes. */
    long queryId();

    /** Forgets all that was learnt and counted. Query ids go on, so that none repeats. */
    void reset();

    /** Fixes the model and its alarm threshold. Samples are still counted and scored. */
    void freeze();

    /** Lets a frozen model learn again. */
    void thaw();

    /**
     * Starts a new session, whose samples are whitened by their own mean. What was learnt stays. Filters and windows start
     * afresh.
     *
     * @throws BadSample after counting it, if the model lacks the option {@code recenter}
     */
    void recenter();

    /**
     * Replaces what was learnt by an estimate, as {@link #estimate} gives it or as parsed JSON, or by its {@code point}
     * alone. A frozen model stays frozen, and a frozen estimate freezes it.
     *
     * @throws BadSample after counting it, if that does not fit this model; nothing else has changed
     */
    void set(Map<String, ? extends @Nullable Object> estimate);

    /**
     * Has a new model go on from an estimate of its own stream. It is {@link #set}, and {@code t} and {@code rejected} go on
     * too. An incident that was open is not taken over: it opens anew if its cause lasts.
     * Under {@code recenter} a new session begins.
     *
     * @param mostWeight the most samples that the estimate is to count as against those to come; may be infinite
     */
    void resume(Map<String, ? extends @Nullable Object> estimate, double mostWeight);

    /**
     * Starts a new model from an estimate of other streams, such as a fleet's. It is as {@link #resume}, but that its count,
     * time and rejects begin anew, and so {@code freeze-after} counts its own samples.
     */
    void inherit(Map<String, ? extends @Nullable Object> estimate, double mostWeight);

    /**
     * Adds what another model of the same options has learnt and counted, as if this one had seen its samples too. The
     * time is the later of the two. A frozen model only counts them. An estimate that was {@link #set} stands for its
     * samples, so set only one of the parts.
     *
     * @param other of any learner, which no other thread is using. It stays as it is
     * @throws BadOption if {@link Learner#requireMergeable} does
     * @throws IncompatibleState if the other has other options or another size, or is this model
     * @throws BadSample if the result would be out of range. After any of these, nothing has changed
     */
    void merge(Model other);

    /** The incident that is open, as it was reported, or null. */
    @Nullable
    Incident incident();

    /** Closes the open incident, if any. {@link #reset} and {@link #set} do this first, with nobody listening. */
    void closeIncident(Listener listener);

    /**
     * Closes the open incident, and takes what comes next as normal. The model learns again, unarmed, as a new one does; of
     * the past, only {@code health} keeps its other modes.
     *
     * @throws BadSample after counting it, if the model is not watched for changes, and would only lose what it has learnt
     */
    void accept(Listener listener);

    /** How long a silence is an incident, or {@link #NEVER_SILENT}. A model has no clock, so its caller keeps that watch. */
    long silentAfterMillis();

    /** Counts a reject that was found before it reached this model. */
    void countReject();

    /** The number of bad samples and commands. */
    long rejected();

    /** The number of samples taken in. A window is one. */
    long count();

    /** The number of rows that wait under {@code lateness}, and are in neither of those counts yet. */
    long held();

    /** The count of numbers in the row that it last took in since it was made or restored, or 0. */
    int width();

    /** What has been learnt so far. Asking changes nothing. */
    Estimate estimate();

    /** The whole state, for {@link Learner#restore}. Saving changes nothing. */
    byte[] save();
}
