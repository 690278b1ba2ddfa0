package io.meridian.cli.demo;

/** What a scenario is to show: the headings of its figures, and what failing means. */
enum Goal {
    CONVERGE("first error", "error now", "these estimates did not improve"),
    FOLLOW("truth turned", "error now", "these estimates were not seen to follow the truth"),
    DETECT("faults found", "false", "the incidents were not seen to match the faults of these pumps"),
    CLASSIFY("chance", "accuracy", "these models were not seen to tell the classes apart");

    final String first;
    final String second;
    final String failure;

    Goal(String first, String second, String failure) {
        this.first = first;
        this.second = second;
        this.failure = failure;
    }
}
