package muster.hcl.source;

/** The bounds that keep reading any file short and small. All are far above what real files need. */
public final class Limits {
    /** Characters in one source file, and bytes in a file that a function reads. */
    public static final int SOURCE_SIZE = 4 << 20;

    /** Blocks and expressions in one source file. */
    public static final int SYNTAX_NODES = 500_000;

    /** Characters in a name that is written without quotes. */
    public static final int NAME_LENGTH = 512;

    /** Levels of blocks, brackets, directives and types in a file, and of collections in a value. */
    public static final int NESTING = 64;

    /** Levels of an expression tree, in which each chained operator or attribute adds one. */
    public static final int EXPRESSION_DEPTH = 400;

    /** The weight of one value: a character weighs 1 and an element 16. */
    public static final long VALUE_WEIGHT = 16 << 20;

    /** Steps for all the expressions of one file. Handling 16 units of weight is a step too. */
    public static final long STEPS = 3_000_000;

    /** The largest power of ten in a number, either way, and the most characters in its text. */
    public static final int NUMBER_DIGITS = 1_000;

    private Limits() {}
}
