package muster.client.driver;

import java.util.List;
import java.util.Locale;
import java.util.SortedSet;
import java.util.TreeSet;
import muster.protocol.spec.driver.ConfigBlock;

/** Linux's capabilities, by names such as {@code net_bind_service}. */
public final class Capabilities {
    /** What a container has by default, less {@code net_raw}, with which it could forge packets. */
    public static final List<String> USUAL = words("""
            audit_write chown dac_override fowner fsetid kill mknod net_bind_service setfcap setgid setpcap setuid
            sys_chroot""");

    private static final List<String> BY_NUMBER = words("""
            chown dac_override dac_read_search fowner fsetid kill setgid setuid setpcap linux_immutable net_bind_service
            net_broadcast net_admin net_raw ipc_lock ipc_owner sys_module sys_rawio sys_chroot sys_ptrace sys_pacct
            sys_admin sys_boot sys_nice sys_resource sys_time sys_tty_config mknod lease audit_write audit_control setfcap
            mac_override mac_admin syslog wake_alarm block_suspend audit_read perfmon bpf checkpoint_restore""");

    private Capabilities() {}

    private static List<String> words(String text) {
        return List.of(text.split("\\s+", -1));
    }

    /** Reads names in any case, with or without {@code CAP_}, and {@code all}. */
    public static SortedSet<String> named(List<String> names) {
        SortedSet<String> found = new TreeSet<>();
        for (String name : names) {
            String plain = name.toLowerCase(Locale.ROOT).replaceFirst("^cap_", "");
            if (!plain.equals("all") && !BY_NUMBER.contains(plain)) {
                throw new IllegalArgumentException("\"" + name + "\" is no capability");
            }
            found.addAll(plain.equals("all") ? BY_NUMBER : List.of(plain));
        }
        return found;
    }

    /** What a task gets: those of the defaults that the client allows, less its {@code cap_drop}, plus its {@code cap_add}. */
    public static SortedSet<String> granted(List<String> defaults, List<String> allowed, ConfigBlock config) {
        SortedSet<String> permitted = named(allowed);
        SortedSet<String> added = named(config.texts("cap_add"));
        List<String> refused =
                added.stream().filter(name -> !permitted.contains(name)).toList();
        if (!refused.isEmpty()) {
            throw new IllegalArgumentException("cap_add asks for " + String.join(", ", refused)
                    + ", which the client's allow_caps does not allow");
        }
        SortedSet<String> granted = named(defaults);
        granted.retainAll(permitted);
        granted.removeAll(named(config.texts("cap_drop")));
        granted.addAll(added);
        return granted;
    }

    public static int number(String name) {
        return BY_NUMBER.indexOf(name);
    }
}
