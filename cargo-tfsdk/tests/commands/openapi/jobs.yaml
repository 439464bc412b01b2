openapi: 3.1.0
components:
  securitySchemes:
    wrong: { type: http, scheme: bearer }
  schemas:
    Job:
      required: [name, kind]
      discriminator: { propertyName: kind }
      properties:
        id: { type: string, readOnly: true }
        kind: { type: string }
        name: { type: string }
        note: { type: string }
        schedule:
          oneOf:
            - { required: [minutes], properties: { minutes: { type: integer } } }
            - { required: [cron], properties: { cron: { type: string } } }
    Copy:
      allOf:
        - $ref: "#/components/schemas/Job"
        - { required: [target], properties: { target: { type: string } } }
    Idle:
      allOf: [$ref: "#/components/schemas/Job"]
paths:
  /{project}/jobs:
    post:
      parameters: [{ name: X-Reason, in: header, required: true, schema: { type: string } }]
      requestBody: &job
        content: { application/json: { schema: { $ref: "#/components/schemas/Job" } } }
      responses: { 201: *job }
  /{project}/jobs/{id}:
    get: { responses: { 200: *job } }
    put: { requestBody: *job, responses: { 200: *job } }
    delete: { responses: { 204: { description: Done } } }
  /{project}/jobs/{id}/tags:
    get:
      responses:
        200: { content: { application/json: { schema: { type: array, items: { type: string } } } } }
  /{project}/jobs/{id}/tags/{tag}:
    put: { responses: { 204: { description: Done } } }
    delete: { responses: { 204: { description: Done } } }
  /{project}/jobs/{id}:run:
    post:
      operationId: runJob
      parameters: [{ name: dryRun, in: query, schema: { type: boolean } }]
      requestBody:
        content: { application/json: { schema: { properties: { reason: { type: string } } } } }
      responses: { 204: { description: Done } }
  /tokens:
    post:
      responses:
        200: { content: { application/json: { schema: { properties: { value: { type: string } } } } } }
