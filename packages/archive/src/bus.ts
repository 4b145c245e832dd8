import type { Wire } from "@crawl/core";

// The names by which these plugins reach others. Each is documented by the package that reads it.
declare module "@crawl/core" {
  interface Provides {
    wires: Record<string, Wire>;
    storedPages: Record<string, () => AsyncIterable<{ url: string; type: string }>>;
    fileNames?: Record<string, (name: string) => string>;
    sideFiles?: Record<string, true>;
  }
  interface RequestOptions {
    cache?: boolean;
  }
  interface Events<Item> {
    lost: { url?: string };
  }
}
