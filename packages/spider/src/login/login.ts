import type { Extension, PolitenessOptions } from "@crawl/core";
import type { HttpOptions } from "@crawl/http";
import { optionError } from "../options/option-error.ts";
import type { Login } from "./options.ts";
import { scriptOf } from "./script.ts";
import { Session } from "./session.ts";
import { LoginTraffic } from "./traffic.ts";

/** Signs in before the first request, and again when the session lapses. The plugins serve one run, after `http`'s. */
export function loginPlugins(login: Login, options: HttpOptions & PolitenessOptions): Extension[] {
  const { cookies, delayMs, retries = 2, retryDelayMs = 500 } = options;
  if (cookies === false) throw optionError("A log-in needs cookies. Leave out --no-cookies (cookies: false).");
  const script = scriptOf(login);
  const traffic = new LoginTraffic(delayMs);
  const plugin: Extension = {
    name: "login",
    stage: "guard",
    setup(context) {
      const session = new Session(context, traffic, { script, retries, retryDelayMs });
      return {
        on: {
          seed({ url }) {
            session.base ??= url;
          },
        },
        beforeCrawl: () => session.signIn(),
        fetch: (request, next) => session.fetch(request, next),
      };
    },
  };
  return [plugin, traffic.plugin];
}
