package muster.cli.process;

import java.lang.reflect.Proxy;
import java.util.concurrent.atomic.AtomicBoolean;
import muster.cli.terminal.CommandFailure;

/** Catches POSIX signals. The JDK's class for that is reached by reflection, as naming it draws a warning. */
public final class Signals {
    private Signals() {}

    /** The action runs on a short-lived thread of its own. */
    public static void on(String name, Runnable action) {
        try {
            Class<?> signalType = Class.forName("sun.misc.Signal");
            Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
            Object signal = signalType.getConstructor(String.class).newInstance(name);
            Object handler = Proxy.newProxyInstance(
                    Signals.class.getClassLoader(), new Class<?>[] {handlerType}, (proxy, method, arguments) -> {
                        if (method.getDeclaringClass() == Object.class) {
                            return method.invoke(action, arguments);
                        }
                        action.run();
                        return null;
                    });
            var handle = signalType.getMethod("handle", signalType, handlerType);
            // Under nohup, or behind a script's &, the signal arrives ignored, and the JVM then leaves it so.
            if (handlerType.getField("SIG_IGN").get(null).equals(handle.invoke(null, signal, handler))) {
                CurrentProcess.stopIgnoring(
                        (int) signalType.getMethod("getNumber").invoke(signal));
                handle.invoke(null, signal, handler);
            }
        } catch (ReflectiveOperationException e) {
            throw new CommandFailure("this JVM cannot catch SIG" + name, e);
        }
    }

    /** Runs the action at SIGINT or SIGTERM. A second Ctrl-C gives up on whatever that started. */
    public static void onStop(Runnable action) {
        AtomicBoolean interrupted = new AtomicBoolean();
        on("TERM", action);
        on("INT", () -> {
            if (interrupted.getAndSet(true)) {
                Runtime.getRuntime().halt(130);
            }
            action.run();
        });
    }
}
