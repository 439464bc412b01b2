openapi: 3.1.0
info: { title: Garden, version: 1.0 }
servers: [{ url: /api }]
components:
  securitySchemes:
    login: { type: http, scheme: bearer }
    legacy: { type: apiKey, in: query, name: key }
    digest: { type: http, scheme: digest }
  schemas:
    Named:
      required: [name]
      properties:
        id: { type: integer, readOnly: true }
        name: { type: string, minLength: 2, maxLength: 60, description: What the sign says. }
    Bed:
      description: A bed for plants.
      allOf:
        - $ref: "#/components/schemas/Named"
        - $ref: "#/components/schemas/BedSettings"
        - required: [soil]
          properties:
            soil: { type: string, enum: [clay, sand, no] }
            gatePassword: { type: string, writeOnly: true }
    BedSettings:
      properties:
        name: { type: string }
        note: { anyOf: [{ type: string }, { type: "null" }] }
        rowCount: { type: integer, format: int32, minimum: 1.0, exclusiveMaximum: 10, default: 3 }
        count: { type: [integer, "null"] }
        sunHours: { type: number }
        tags: { type: array, uniqueItems: true, items: { type: string } }
        labels: { type: object, additionalProperties: { type: string } }
    Plant:
      $ref: plants/plant.json#/Plant
paths:
  /beds:
    get:
      parameters: [{ name: page, in: query, schema: { type: integer } }]
      responses:
        200:
          content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Bed" } } } }
    post:
      operationId: makeBed
      tags: [Beds]
      requestBody: &bed
        content: { application/json: { schema: { $ref: "#/components/schemas/Bed" } } }
      responses: { 201: *bed }
  /beds/{bedId}:
    parameters: [{ name: bedId, in: path, required: true, schema: { type: integer } }]
    get: { responses: { 200: *bed } }
    patch:
      requestBody:
        content: { application/json: { schema: { $ref: "#/components/schemas/BedSettings" } } }
      responses: { 204: { description: Done } }
    delete: { responses: { 204: { description: Done } } }
  /beds/{id}/plants:
    post:
      requestBody: &plant
        content:
          application/json:
            schema: { properties: { plant: { $ref: "#/components/schemas/Plant" } } }
      responses: { 201: *plant }
  /beds/{id}/plants/{plant_name}:
    parameters: [{ name: id, in: path, required: true, schema: { type: integer } }]
    get: { responses: { 200: *plant } }
    put: { requestBody: *plant, responses: { 200: *plant } }
    delete: { responses: { 204: { description: Done } } }
  /beds/{id}/water:
    post: { responses: { 204: { description: Done } } }
  /photos:
    post:
      requestBody: { content: { multipart/form-data: { schema: { type: object } } } }
      responses: { 201: { description: Done } }
  /photos/{id}:
    get: { responses: { 200: { $ref: "#/components/responses/Missing" } } }
