package muster.client.os;

import java.util.Optional;

/** What {@code /proc/PID/stat} says of a process. Times are in ticks of 10 ms. */
public record ProcessStat(
        int pid, boolean ended, int parent, int session, long userTicks, long systemTicks, long startTicks) {

    public static Optional<ProcessStat> of(int pid) {
        return SystemFiles.read("/proc/" + pid + "/stat").flatMap(ProcessStat::parse);
    }

    static Optional<ProcessStat> parse(String line) {
        // The command's name, in parentheses, may itself hold spaces and parentheses.
        String[] fields = line.substring(line.lastIndexOf(')') + 1).strip().split(" ", 21);
        if (fields.length < 21) {
            return Optional.empty();
        }
        try {
            return Optional.of(new ProcessStat(
                    Integer.parseInt(line.substring(0, line.indexOf(' '))),
                    // A process whose first thread has ended looks like a zombie while the others run on.
                    fields[0].equals("X") || (fields[0].equals("Z") && Integer.parseInt(fields[17]) <= 1),
                    Integer.parseInt(fields[1]),
                    Integer.parseInt(fields[3]),
                    Long.parseLong(fields[11]) + Long.parseLong(fields[13]),
                    Long.parseLong(fields[12]) + Long.parseLong(fields[14]),
                    Long.parseLong(fields[19])));
        } catch (NumberFormatException e) {
            return Optional.empty();
        }
    }

    public ProcessId id() {
        return new ProcessId(ProcessId.THIS_BOOT, pid, startTicks);
    }
}
