package io.meridian.geometry.linalg;

/** The loops that SIMD speeds up most. Matrices are row-major, and fill the start of their arrays. */
interface Kernels {
    /** Chosen once, so that the JIT sees a constant. */
    Kernels BEST = choose();

    double dot(double[] a, int aFrom, double[] b, int bFrom, int length);

    /** {@link Vectors#difference}, for a length of 8 or more. */
    default double difference(double[] a, int from, double[] b, double[] out) {
        return Vectors.plainDifference(a, from, b, out);
    }

    /** out[from + i] = a·x[i] + b·y[i], for a length of 8 or more. */
    void combine(double a, double[] x, double b, double[] y, double[] out, int from, int length);

    /** out = a·x + b·y + c·z + d·w, for arrays of one length. */
    default void combine(
            double a, double[] x, double b, double[] y, double c, double[] z, double d, double[] w, double[] out) {
        for (int i = 0; i < out.length; i++) {
            out[i] = a * x[i] + b * y[i] + c * z[i] + d * w[i];
        }
    }

    /** y += Σ a[i]·xs[i] over the first so many, for a length of 8 or more. */
    default void addAll(double[] a, double[][] xs, int count, double[] y) {
        Vectors.plainAddAll(a, xs, count, y);
    }

    /** {@link #product} of n×n matrices, where C is known to come out symmetric. */
    default void symmetricProduct(double[] a, boolean transposeA, double[] b, int n, boolean add, double[] c) {
        product(1, a, transposeA, b, n, n, n, add, c);
    }

    /** C = α·A·B, or C += α·A·B, for an m×n matrix C. A is m×k, or k×m if it is to be transposed. */
    void product(
            double alpha, double[] a, boolean transposeA, double[] b, int m, int k, int n, boolean add, double[] c);

    /** C = A·Bᵀ for an m×k matrix A and an n×k matrix B. */
    void rowProducts(double[] a, double[] b, int m, int k, int n, double[] c);

    private static Kernels choose() {
        try {
            // Not a look at the boot layer: the command line adds the module later.
            Class.forName("jdk.incubator.vector.Vector", false, Kernels.class.getClassLoader());
        } catch (ClassNotFoundException e) {
            return new EjmlKernels();
        }
        try {
            // By name: that class is compiled apart, and cannot even be linked without the module.
            return Class.forName(Kernels.class.getPackageName() + ".VectorKernels")
                    .asSubclass(Kernels.class)
                    .getDeclaredConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("the vector kernels are missing from this build", e);
        }
    }
}
