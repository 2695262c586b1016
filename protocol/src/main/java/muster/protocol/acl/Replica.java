package muster.protocol.acl;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import muster.protocol.entity.Command;
import muster.protocol.settings.Namespace;
import muster.protocol.settings.Settings;
import muster.protocol.settings.SettingsCommand;

/** What every region takes from the authoritative one. */
public record Replica(List<Policy> policies, List<Role> roles, List<Token> globalTokens, List<Namespace> namespaces) {
    private static final int DELETED_AT_ONCE = 500;

    public static Replica of(Access access, Settings settings) {
        return new Replica(
                List.copyOf(access.policies().values()),
                List.copyOf(access.roles().values()),
                access.tokens().values().stream().filter(Token::global).toList(),
                List.copyOf(settings.namespaces().values()));
    }

    /**
     * The commands that make a region's copy equal to this, in the order in which to submit them. Tokens go first and come
     * last, so that none is ever without a policy that denies it something.
     */
    public List<Command<?>> changesTo(Replica copy) {
        List<Command<?>> commands = new ArrayList<>();
        List<String> deleted =
                gone(copy.globalTokens, globalTokens, Token::accessor).toList();
        for (int from = 0; from < deleted.size(); from += DELETED_AT_ONCE) {
            commands.add(new AccessCommand.DeleteTokens(
                    deleted.subList(from, Math.min(deleted.size(), from + DELETED_AT_ONCE))));
        }
        news(copy.namespaces, namespaces)
                .forEach(each -> commands.add(new SettingsCommand.ChangeNamespace(each.name(), each)));
        news(copy.policies, policies).forEach(policy -> commands.add(new AccessCommand.PutPolicy(policy)));
        news(copy.roles, roles).forEach(role -> commands.add(new AccessCommand.CopyRole(role)));
        news(copy.globalTokens, globalTokens).forEach(token -> commands.add(new AccessCommand.PutToken(token, false)));
        gone(copy.roles, roles, Role::id).forEach(id -> commands.add(new AccessCommand.DeleteRole(id)));
        gone(copy.policies, policies, Policy::name).forEach(name -> commands.add(new AccessCommand.DeletePolicy(name)));
        gone(copy.namespaces, namespaces, Namespace::name)
                .forEach(name -> commands.add(new SettingsCommand.ChangeNamespace(name, null)));
        return commands;
    }

    private static <T> Stream<T> news(List<T> held, List<T> wanted) {
        Set<T> same = new HashSet<>(held);
        return wanted.stream().filter(each -> !same.contains(each));
    }

    private static <T> Stream<String> gone(List<T> held, List<T> wanted, Function<T, String> key) {
        Set<String> kept = wanted.stream().map(key).collect(Collectors.toSet());
        return held.stream().map(key).filter(each -> !kept.contains(each));
    }
}
