when:
  path: /notes
  method: POST
  header:
  - name: x-tfsdk-request
    value: 9e8b0bf87f1f2702-1
then:
  status: 200
  header:
  - name: content-type
    value: application/json
  body: '{"id":7,"made_by":"Bearer REDACTED","title":"first"}'
---
when:
  path: /notes/7
  method: GET
  header:
  - name: x-tfsdk-request
    value: 74f84c5a78c5c958-1
then:
  status: 200
  header:
  - name: content-type
    value: application/json
  body: '{"id":7,"made_by":"Bearer REDACTED","title":"first"}'
---
when:
  path: /notes/7
  method: GET
  header:
  - name: x-tfsdk-request
    value: 74f84c5a78c5c958-2
then:
  status: 200
  header:
  - name: content-type
    value: application/json
  body: '{"id":7,"made_by":"Bearer REDACTED","title":"first"}'
---
when:
  path: /notes/7
  method: PATCH
  header:
  - name: x-tfsdk-request
    value: a2556052415597d4-1
then:
  status: 200
  header:
  - name: content-type
    value: application/json
  body: '{"id":7,"made_by":"Bearer REDACTED","title":"second"}'
---
when:
  path: /notes/7
  method: GET
  header:
  - name: x-tfsdk-request
    value: 74f84c5a78c5c958-3
then:
  status: 200
  header:
  - name: content-type
    value: application/json
  body: '{"id":7,"made_by":"Bearer REDACTED","title":"second"}'
---
when:
  path: /notes/7
  method: GET
  header:
  - name: x-tfsdk-request
    value: 74f84c5a78c5c958-4
then:
  status: 200
  header:
  - name: content-type
    value: application/json
  body: '{"id":7,"made_by":"Bearer REDACTED","title":"second"}'
---
when:
  path: /notes/7
  method: DELETE
  header:
  - name: x-tfsdk-request
    value: 5ed369e2a2bd738a-1
then:
  status: 204
  header: []
