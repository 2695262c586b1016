package muster.cli.kv;

import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import muster.cli.api.Api;
import muster.cli.api.Json;
import muster.cli.api.Reply;
import muster.cli.api.Route;
import muster.cli.terminal.CommandFailure;
import muster.cli.terminal.InputFiles;
import muster.cli.terminal.Terminal;

/** @param value in Base64 */
record KeyInfo(
        String key,
        String value,
        BigInteger flags,
        String session,
        long createIndex,
        long modifyIndex,
        long lockIndex) {
    /** Leading slashes are no part of a key. */
    static String keyOf(String typed) {
        return typed.replaceFirst("^/+", "");
    }

    static String requireKey(String typed) {
        if (keyOf(typed).isEmpty()) {
            throw new CommandFailure("the key is empty");
        }
        return keyOf(typed);
    }

    static Route route(String key) {
        return Route.of("kv", keyOf(key));
    }

    /** The API says 404 where the list would be empty. */
    static Reply list(Api api, Route route) {
        return api.find(route).orElseGet(() -> new Reply(Json.tree(List.of()), 0, ""));
    }

    /** The text itself, the file after an {@code @}, or standard input for {@code -}. */
    static byte[] data(String word, Terminal terminal) {
        return word.equals("-") || word.startsWith("@")
                ? InputFiles.bytes(word.replaceFirst("^@", ""), terminal)
                : word.getBytes(StandardCharsets.UTF_8);
    }

    static byte[] decode(String base64, String what) {
        try {
            return Base64.getDecoder().decode(base64.replaceAll("\\s", ""));
        } catch (IllegalArgumentException e) {
            throw new CommandFailure("%s is not Base64: %s".formatted(what, e.getMessage()), e);
        }
    }
}
