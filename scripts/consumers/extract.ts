import assert from "node:assert/strict";
import { extractProduct } from "@crawl/extract";

const body = "<h1>Glass teapot</h1><p><del>£30.00</del> £24.00</p><button>Add to basket</button>";
const product = extractProduct({ url: "https://shop.example/teapot", body });
assert.deepEqual([product?.name, product?.price, product?.currency], ["Glass teapot", 24, "GBP"]);
