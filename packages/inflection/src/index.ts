export * from "./reinflection/attributes.ts";
export * from "./reinflection/examples.ts";
export * from "./reinflection/families.ts";
export * from "./reinflection/prepare.ts";
export * from "./reinflection/settings.ts";
