package muster.client.template.value;

import java.util.Collections;
import java.util.List;

/** The arguments of a call. Each accessor refuses a value of another type, naming its position. */
public record Arguments(List<Object> all) {

    public int count() {
        return all.size();
    }

    public Object get(int position) {
        return all.get(position);
    }

    public List<Object> from(int position) {
        return all.subList(position, all.size());
    }

    public String text(int position) {
        if (Values.plain(get(position)) instanceof String text) {
            return text;
        }
        throw unfit(position, "a string");
    }

    public String textOr(int position, String fallback) {
        return position < count() ? text(position) : fallback;
    }

    public long integer(int position) {
        if (get(position) instanceof Long number) {
            return number;
        }
        if (get(position) instanceof Double number && number == (double) number.longValue()) {
            return number.longValue();
        }
        throw unfit(position, "an integer");
    }

    /** An integer that counts or indexes something, so that any beyond the range of an int is as good as its end. */
    public int small(int position) {
        return (int) Math.max(-Integer.MAX_VALUE, Math.min(Integer.MAX_VALUE, integer(position)));
    }

    public Number number(int position) {
        if (get(position) instanceof Number number) {
            return number;
        }
        throw unfit(position, "a number");
    }

    public boolean flag(int position) {
        if (get(position) instanceof Boolean flag) {
            return flag;
        }
        throw unfit(position, "a bool");
    }

    public List<Object> list(int position) {
        if (get(position) instanceof List<?> list) {
            return Collections.unmodifiableList(list);
        }
        if (get(position) == Nil.NIL) {
            return List.of();
        }
        throw unfit(position, "a list");
    }

    public Dict dict(int position) {
        if (get(position) instanceof Dict dict) {
            return dict;
        }
        if (get(position) == Nil.NIL) {
            return new Dict();
        }
        throw unfit(position, "a map");
    }

    private ValueException unfit(int position, String wanted) {
        return new ValueException("argument %d must be %s, and is of type %s"
                .formatted(position + 1, wanted, Values.typeName(get(position))));
    }
}
