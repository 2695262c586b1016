package muster.it.formats;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.lang.reflect.ParameterizedType;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import muster.actors.wire.Wire;
import muster.client.state.StateFile;
import muster.client.state.StateFolder;
import muster.protocol.acl.Replica;
import muster.protocol.agent.AgentRpc;
import muster.protocol.journal.Batch;
import muster.protocol.rpc.Rpc;
import muster.protocol.view.ClusterState;

/** The types from which all that is stored, or sent to an agent of another release, can be reached. */
final class Roots {
    /** Found in the code, so that a new kind of file cannot be forgotten. */
    static final List<Class<? extends Record>> CLIENT_STATE = usersOfStateFiles()
            .flatMap(user -> user.getReferencedClassObjects().stream())
            // A class names itself there to get its logger.
            .filter(literal -> !literal.getOwner().getName().equals("<clinit>"))
            .map(literal -> literal.getValue())
            .distinct()
            .sorted(Comparator.comparing(JavaClass::getName))
            .map(JavaClass::reflect)
            .filter(Class::isRecord)
            .<Class<? extends Record>>map(type -> type.asSubclass(Record.class))
            .toList();

    private Roots() {}

    static List<Class<?>> all() {
        Stream<Class<?>> named = Stream.of(
                Batch.class,
                ClusterState.class,
                Wire.class,
                Replica.class,
                hidden("muster.persistence.checkpoint.SnapshotFile$Header"),
                hidden("muster.http.region.Greeting"));
        return Stream.of(named, calls(), CLIENT_STATE.stream())
                .<Class<?>>flatMap(types -> types)
                .toList();
    }

    private static Stream<JavaClass> usersOfStateFiles() {
        JavaClasses client = new ClassFileImporter()
                .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
                .importPackages("muster.client");
        return Stream.of(StateFile.class, StateFolder.class)
                .flatMap(type -> client.get(type).getDirectDependenciesToSelf().stream())
                .map(dependency -> dependency.getOriginClass())
                .distinct();
    }

    private static Stream<Class<?>> calls() {
        return Stream.of(Rpc.class, AgentRpc.class)
                .flatMap(holder -> Arrays.stream(holder.getFields()))
                .filter(field -> field.getType() == Rpc.class)
                .flatMap(field -> Arrays.stream(((ParameterizedType) field.getGenericType()).getActualTypeArguments()))
                .map(type -> (Class<?>) type);
    }

    private static Class<?> hidden(String name) {
        try {
            return Class.forName(name);
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException(e);
        }
    }
}
