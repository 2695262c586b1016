package muster.http.acl;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.List;
import muster.http.edge.ApiException;
import muster.http.json.Fields;
import muster.protocol.acl.Access;
import muster.protocol.acl.Role;
import muster.protocol.acl.Token;
import muster.protocol.entity.Ids;
import muster.protocol.text.Durations;
import org.jspecify.annotations.Nullable;

/** Reads a token that is to be made or changed. */
final class TokenJson {
    private static final int LONGEST_NAME = 256;
    private static final int MOST_LINKS = 1024;

    private TokenJson() {}

    static Token fresh(String secret, boolean global, Instant now, @Nullable Instant expires, Duration ttl) {
        return new Token(
                Ids.random(), secret, Token.hashOf(secret), "", false, List.of(), List.of(), global, now, expires, ttl);
    }

    static Token created(Fields body, Access access, AclSettings settings, Instant now) {
        Duration ttl = ttl(body);
        Instant expires = expiry(body);
        if (expires != null && !ttl.isZero()) {
            throw ApiException.badRequest("give either ExpirationTime or ExpirationTTL, not both");
        }
        Duration life = expires == null ? ttl : Duration.between(now, expires);
        boolean mortal = expires != null || !ttl.isZero();
        if (mortal && life.compareTo(settings.shortestTtl()) < 0) {
            throw ApiException.badRequest(
                    "a token's expiration time cannot be less than %s in the future (acl.token_min_expiration_ttl)"
                            .formatted(Durations.format(settings.shortestTtl())));
        }
        if (life.compareTo(settings.longestTtl()) > 0) {
            throw ApiException.badRequest(
                    "a token's expiration time cannot be more than %s in the future (acl.token_max_expiration_ttl)"
                            .formatted(Durations.format(settings.longestTtl())));
        }
        return withRights(
                fresh(Ids.random(), body.flag("Global"), now, mortal ? now.plus(life) : null, ttl), body, access);
    }

    static Token changed(Token token, Fields body, Access access) {
        if (body.get("Global") != null && body.flag("Global") != token.global()) {
            throw ApiException.badRequest("whether a token is global cannot be changed");
        }
        Instant expires = expiry(body);
        if ((expires != null && !expires.equals(token.expires()))
                || !(ttl(body).isZero() || ttl(body).equals(token.ttl()))) {
            throw ApiException.badRequest("a token's expiration cannot be changed");
        }
        return withRights(token, body, access);
    }

    private static Token withRights(Token token, Fields body, Access access) {
        String type = body.text("Type");
        if (!type.equals("client") && !type.equals("management")) {
            throw body.invalid("Type", "client or management");
        }
        List<String> policies = body.texts("Policies").stream().distinct().toList();
        List<String> roles = body.objects("Roles").stream()
                .map(link -> roleId(link, access))
                .distinct()
                .toList();
        boolean management = type.equals("management");
        if (management != (policies.isEmpty() && roles.isEmpty())) {
            throw ApiException.badRequest(
                    management
                            ? "a management token cannot have policies or roles"
                            : "a client token needs policies or roles");
        }
        if (policies.size() + roles.size() > MOST_LINKS) {
            throw ApiException.badRequest("a token has at most %d policies and roles".formatted(MOST_LINKS));
        }
        return token.changed(body.text("Name", LONGEST_NAME), management, policies, roles);
    }

    private static String roleId(Fields link, Access access) {
        String id = link.text("ID");
        Role role = id.isEmpty()
                ? access.roleNamed(link.text("Name"))
                : access.roles().get(id);
        if (role == null) {
            throw ApiException.badRequest(
                    "role \"%s\" does not exist".formatted(id.isEmpty() ? link.text("Name") : id));
        }
        return role.id();
    }

    /** A duration, or a number of nanoseconds. */
    private static Duration ttl(Fields body) {
        String field = "ExpirationTTL";
        if (!body.asksFor(field)) {
            return Duration.ZERO;
        }
        return requireNonNull(body.get(field)).isTextual()
                ? Durations.parse(body.text(field)).orElseThrow(() -> body.invalid(field, "a duration such as 1h"))
                : Duration.ofNanos(body.number(field, 0));
    }

    private static @Nullable Instant expiry(Fields body) {
        String text = body.text("ExpirationTime");
        try {
            // Go writes a time that is not set as the first of the year 1.
            return text.isEmpty() || text.startsWith("0001-")
                    ? null
                    : OffsetDateTime.parse(text).toInstant();
        } catch (DateTimeParseException e) {
            throw body.invalid("ExpirationTime", "a time such as 2026-01-31T12:00:00Z");
        }
    }
}
