package io.meridian.benchmarks.pipeline;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.regex.Pattern;
import javax.management.JMException;
import javax.management.ObjectName;

/** The CPU time of this JVM, which holds the job and the broker. */
public final class Cpu {
    private static final Pattern COMPILER = Pattern.compile("CompilerThread\\d+\".* cpu=(\\d+)");

    private Cpu() {}

    /** Of all threads, the collector's too, in user and system mode. */
    public static double seconds() {
        return ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getProcessCpuTime() / 1e9;
    }

    /** Without the JIT compiler, the calling thread and the benchmark's own clients: what job and broker have spent. */
    static double jobSeconds() throws JMException {
        double compiler = compilerSeconds();
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        long clientNanos = threads.getCurrentThreadCpuTime();
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            if (thread.getName().contains(Testbed.CLIENT)) {
                clientNanos += threads.getThreadCpuTime(thread.getId());
            }
        }
        return seconds() - compiler - clientNanos / 1e9;
    }

    /** The JIT compiler's share. Only a thread dump has it: the compiler's own bean gives elapsed time. */
    public static double compilerSeconds() throws JMException {
        Object dump = ManagementFactory.getPlatformMBeanServer()
                .invoke(
                        new ObjectName("com.sun.management:type=DiagnosticCommand"),
                        "threadPrint",
                        new Object[] {new String[0]},
                        new String[] {String[].class.getName()});
        return COMPILER.matcher(dump.toString())
                        .results()
                        .mapToLong(thread -> Long.parseLong(thread.group(1)))
                        .sum()
                / 1e3;
    }
}
