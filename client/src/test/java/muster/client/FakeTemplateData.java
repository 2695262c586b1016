package muster.client;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import muster.protocol.agent.AwaitTemplateData;
import muster.protocol.schema.Bytes;

/** The keys that a {@link FakeServer} gives to templates. */
final class FakeTemplateData {
    private final Map<String, String> keys = new HashMap<>();
    private List<String> asked = List.of();

    /** Null deletes the key. */
    synchronized void put(String key, String value) {
        keys.put(key, value);
        notifyAll();
    }

    /** The keys of the latest request. */
    synchronized List<String> asked() {
        return asked;
    }

    synchronized AwaitTemplateData.Answer await(AwaitTemplateData request) throws InterruptedException {
        asked = request.interests().stream().map(each -> each.query().name()).toList();
        while (news(request).isEmpty()) {
            wait();
        }
        return new AwaitTemplateData.Answer(news(request));
    }

    private List<AwaitTemplateData.Result> news(AwaitTemplateData request) {
        List<AwaitTemplateData.Result> results = new ArrayList<>();
        for (int at = 0; at < request.interests().size(); at++) {
            AwaitTemplateData.Interest interest = request.interests().get(at);
            String value = keys.get(interest.query().name());
            String json = value == null
                    ? "null"
                    : "{\"Value\": \"%s\"}".formatted(Bytes.utf8(value).toBase64());
            if (interest.fingerprint() == null || interest.fingerprint() != json.hashCode()) {
                results.add(new AwaitTemplateData.Result(at, 1, json.hashCode(), Bytes.utf8(json), ""));
            }
        }
        return results;
    }
}
