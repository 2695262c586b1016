package muster.protocol.text;

import java.util.Locale;
import java.util.Optional;

/** Finds the name that a mistyped one was probably meant to be. */
public final class Spelling {
    private static final int LONGEST_NAME = 128;

    private Spelling() {}

    /** The known name fewest slips away, ignoring case, if any is close. Ties go to the first in sort order. */
    public static Optional<String> nearest(String name, Iterable<String> known) {
        if (name.length() > LONGEST_NAME) {
            return Optional.empty();
        }
        String typed = name.toLowerCase(Locale.ROOT);
        int fewest = Math.max(1, Math.min(3, (typed.length() + 1) / 3));
        String best = null;
        for (String candidate : known) {
            if (Math.abs(candidate.length() - typed.length()) > fewest) {
                continue;
            }
            int slips = slips(typed, candidate.toLowerCase(Locale.ROOT));
            if (slips < fewest || (slips == fewest && (best == null || candidate.compareTo(best) < 0))) {
                fewest = slips;
                best = candidate;
            }
        }
        return Optional.ofNullable(best);
    }

    /** Edit distance in which swapping two neighbours counts as one slip. */
    private static int slips(String a, String b) {
        int[][] cost = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    cost[i][j] = i + j;
                    continue;
                }
                int replaced = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                cost[i][j] = Math.min(replaced, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
                }
            }
        }
        return cost[a.length()][b.length()];
    }
}
