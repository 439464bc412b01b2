swagger: 2.0
info: { title: "Odd */ \"; {{ .Page }}" }
host: api.odd.test
basePath: /v1
securityDefinitions:
  key: { type: apiKey, in: header, name: Authorization, description: "Write Bearer first" }
  basic: { type: basic }
  machine: { type: oauth2, flow: application, tokenUrl: /token }
definitions:
  Loop: { $ref: "#/definitions/Loop" }
  Knot: { allOf: [{ $ref: "#/definitions/Knot" }, { $ref: "#/definitions/Knot" }] }
  Odd:
    description: "Ends */ here.\n#![deny(x)]\r compile_error!(\"no\"); \u202e <script>alert(1)</script> [a](javascript:x)\n```"
    required: [self, "2fa", quote]
    properties:
      id: { type: string }
      self: { type: string, example: "${file(\"/etc/passwd\")} $${a} %{ if } \" \\ \b" }
      2fa: { type: boolean }
      quote: { type: string, enum: ["\"), x(\"", "${a}"] }
      provider: { type: string, default: "\"]\n${x}" }
      fooBar: { type: string, pattern: "^\\p{L}(?=x)" }
      foo_bar: { type: integer, minimum: 9, maximum: 2, default: nonsense }
      app.name: { type: string, pattern: "^a$", default: b }
      a.b/c: { type: string }
      名前: { type: string }
      huge: { type: integer, maximum: 18446744073709552000 }
      grid: { type: array, items: { type: array, items: { properties: { x: { type: integer, default: 1 } } } } }
      option: { properties: { string: { properties: { a: { type: string } } } } }
      loop: { $ref: "#/definitions/Loop" }
      knot: { $ref: "#/definitions/Knot" }
      remote: { $ref: "https://example.com/a.json" }
paths:
  /mods:
    post: &write
      parameters: [{ in: body, name: body, schema: { $ref: "#/definitions/Odd" } }]
      responses: &reply { 200: { schema: { $ref: "#/definitions/Odd" } } }
  /mods/{id}: &item
    get: { responses: *reply }
    delete: { responses: { 204: {} } }
  /mains: { post: *write }
  /mains/{id}: *item
  /../escapes: { post: *write }
  /../escapes/{id}: *item
  /"quo`ted"s: { post: *write }
  /"quo`ted"s/{id}: *item
  /settings:
    get: { responses: { 200: { schema: { properties: { theme: { type: string } } } } } }
    put:
      parameters:
        - { in: formData, name: theme, type: string, required: true }
        - { in: query, name: api-version, type: string, required: true, enum: ["1 & 2"] }
