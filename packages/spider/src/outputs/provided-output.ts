import { unescape as percentDecode } from "node:querystring";
import type { Context, Exporter, Hooks, Logger, Plugin } from "@crawl/core";

/** The passwords in a URL, as written and decoded: the one before its `@`, and any in its query. */
function passwordsIn(target: string): string[] {
  const written = [/^[^/]*\/\/[^:/]*:(.+)@/s, /[?&](?:password|pass|pwd|token|secret)=([^&]+)/i].flatMap(
    (pattern) => pattern.exec(target)?.[1] ?? [],
  );
  return [...written, ...written.map((password) => percentDecode(password))];
}

/** A plugin's own hooks and those that its `setup` returns, as one object. Each keeps its `this`. */
async function setUp(plugin: Plugin, context: Context): Promise<Hooks> {
  const hooks: Record<string, unknown> = {};
  for (const owner of [plugin, (await plugin.setup?.(context)) ?? {}]) {
    const inherited = Object.getOwnPropertyNames(Object.getPrototypeOf(owner) ?? {}).filter((name) => !(name in {}));
    for (const name of [...inherited, ...Object.keys(owner)]) {
      const value = Reflect.get(owner, name);
      hooks[name] = typeof value === "function" ? value.bind(owner) : value;
    }
  }
  return hooks;
}

/**
 * Wraps the exporter of a format that a plugin provides. The wrapper creates it once `{time}` is known, sends `output`
 * events for it, and hides its URL's password in its name, its messages and its errors.
 */
export function providedOutput(
  target: string,
  make: (target: string) => Plugin | Promise<Plugin>,
  fill: (name: string) => string,
): Plugin {
  const passwords = passwordsIn(target);
  const hide = (text: string): string => passwords.reduce((rest, password) => rest.replaceAll(password, "***"), text);
  async function guarded<T>(call: () => T): Promise<Awaited<T>> {
    try {
      return await call();
    } catch (error) {
      if (passwords.length === 0) throw error;
      throw Object.assign(new Error(hide(String(Object(error).message || error))), { code: Object(error).code });
    }
  }
  return {
    name: `export ${hide(target)}`,
    async setup(context) {
      const name = hide(fill(target));
      const log = (level: keyof Logger) => (message: string) => context.logger[level](hide(message));
      const logger = { value: { debug: log("debug"), info: log("info"), warn: log("warn") } };
      const hooks = await guarded(async () => setUp(await make(fill(target)), Object.create(context, { logger })));
      const { exporter } = hooks;
      if (!exporter) throw new TypeError("Its format must give a plugin that has an exporter.");
      const methods = (["open", "write", "sync", "publish", "salvage", "close"] as const).flatMap((method) => {
        const call = exporter[method] as ((argument: unknown) => unknown) | undefined;
        return call ? [[method, (argument: unknown) => guarded(() => call.call(exporter, argument))]] : [];
      });
      const wrapped = { quietClose: exporter.quietClose, ...Object.fromEntries(methods) } as Exporter<unknown>;
      const { publish } = wrapped;
      if (publish) {
        context.emit("output", { name, state: "opened" });
        wrapped.publish = async (result) => {
          await publish(result);
          context.emit("output", { name, state: "written" });
        };
      }
      return { ...hooks, exporter: wrapped };
    },
  };
}
