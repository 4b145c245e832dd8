/** What one source, such as JSON-LD or Open Graph, says of the product. */
export interface Facts {
  name?: string;
  /** What its price may mean, the likelier first: "1.299" has two readings, and a whole number may count cents. */
  prices: number[];
  /** Whether the first reading is too doubtful to give unless the page shows it. */
  isDoubtful?: boolean;
  /** Whether the price is only the lowest of a range. */
  isRange?: boolean;
  /** A price from before a reduction, in the units of the first reading. */
  regularPrice?: number;
  currency?: string;
  availability?: string;
  sku?: string;
  /** A code that stands in for a missing SKU, such as that of one variant among several. */
  otherCode?: string;
  gtin?: string;
  brand?: string;
  images?: (string | undefined)[];
  description?: string;
}
