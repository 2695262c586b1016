package muster.http.nomad;

import com.fasterxml.jackson.databind.node.ObjectNode;
import muster.http.json.Json;
import muster.protocol.row.Stamp;

/** The fields that say when something was created and last changed. */
public final class Stamps {
    private Stamps() {}

    public static ObjectNode indexes(Stamp stamp) {
        return Json.object().put("CreateIndex", stamp.createIndex()).put("ModifyIndex", stamp.modifyIndex());
    }

    public static ObjectNode indexesAndTimes(Stamp stamp) {
        return indexes(stamp)
                .put("CreateTime", Json.nanos(stamp.createTime()))
                .put("ModifyTime", Json.nanos(stamp.modifyTime()));
    }
}
