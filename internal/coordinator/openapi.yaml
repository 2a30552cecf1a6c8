openapi: 3.1.0
info:
  title: cognet
  version: "1"
  description: >-
    The API of one running robot. A success is the bare resource. A name may be
    short where that is unambiguous, and a / in it is written %2F.
  license: {name: Apache-2.0, identifier: Apache-2.0}
servers: [{url: /}]
security: [{bearer: []}, {query: []}]

paths:
  /api/v1/openapi.json:
    get:
      operationId: getOpenAPI
      summary: This document
      responses:
        "200": {description: The document., content: {application/json: {schema: {type: object}}}}
        default: &error {$ref: "#/components/responses/Error"}
  /api/v1/ecs:
    get:
      operationId: listRobots
      summary: The robot at this address, for clients that do not know its name
      responses:
        "200":
          description: A list of one.
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Status"}}}}
        default: *error
  /metrics:
    get:
      operationId: getMetrics
      summary: Metrics of the loop, systems, devices and the components in api.metrics
      responses:
        "200": {description: The Prometheus text format., content: {text/plain: {schema: {type: string}}}}
        default: *error

  /api/v1/ecs/{robot}/coordinator/status:
    parameters: &robot [{$ref: "#/components/parameters/robot"}]
    get:
      operationId: getStatus
      summary: How the clock loop is doing; answers even while a tick hangs
      responses: &status
        "200": {description: The status., content: {application/json: {schema: {$ref: "#/components/schemas/Status"}}}}
        default: *error
  /api/v1/ecs/{robot}/coordinator/start:
    parameters: *robot
    post:
      operationId: start
      summary: Start ticking, or change the rate; nothing sent while stopped moves the robot
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                tick_rate_ms: {type: number, minimum: 0.1, maximum: 1000, description: At most 100 on a robot with motors.}
      responses: *status
  /api/v1/ecs/{robot}/coordinator/stop:
    parameters: *robot
    post:
      operationId: stop
      summary: Stop ticking, which stops the motors; answers even while a tick hangs
      responses: *status
  /api/v1/ecs/{robot}/coordinator/mutations:
    parameters: *robot
    post:
      operationId: mutate
      summary: Set and remove inputs; each entry applies whole or not at all, except that a stop always applies
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [mutations]
              properties:
                mutations: {type: array, maxItems: 1000, items: {$ref: "#/components/schemas/Mutation"}}
      responses:
        "200":
          description: A result for each entry, in order.
          content: {application/json: {schema: {$ref: "#/components/schemas/MutationResults"}}}
        default: *error
  /api/v1/ecs/{robot}/coordinator/ws:
    parameters: *robot
    get:
      operationId: attachWorker
      summary: The WebSocket for workers; 400 while the coordinator is stopped
      responses:
        "101": {description: The protocol is in docs/workers.md.}
        default: *error
  /api/v1/ecs/{robot}/dashboard/ws:
    parameters: *robot
    get:
      operationId: attachDashboard
      summary: The WebSocket of the robot's own page
      responses:
        "101": {description: Its messages may change with any version.}
        default: *error

  /api/v1/ecs/{robot}/foxglove:
    parameters: *robot
    get:
      operationId: attachFoxglove
      summary: Foxglove's WebSocket protocol, to watch every component, drive and stop
      description: >-
        A page of any Origin may connect if the token is in the query. Without one of the
        subprotocols the answer is 400 bad_request, and beyond 8 clients 429 too_many_requests.
      parameters:
        - name: Sec-WebSocket-Protocol
          in: header
          required: true
          description: A list that holds foxglove.sdk.v1 or foxglove.websocket.v1.
          schema: {type: string}
      responses:
        "101": {description: "A component's topic is /<entity>/<component>, in JSON, as in a recording."}
        default: *error

  /api/v1/ecs/{robot}/systems:
    parameters: *robot
    get:
      operationId: listSystems
      summary: Every system in running order, then stored ones that do not fit
      responses:
        "200":
          description: The systems.
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/System"}}}}
        default: *error
    post:
      operationId: registerSystem
      summary: Add a system for a worker to serve; it survives a restart
      description: A duplicate is 409 system_exists. What would break the graph is 422 check_failed, with every problem.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Definition", required: [name], unevaluatedProperties: false}
      responses:
        "201": {$ref: "#/components/responses/System"}
        default: *error
  /api/v1/ecs/{robot}/telemetry/ws:
    parameters: *robot
    get:
      operationId: attachROS2
      summary: The WebSocket of cognet-ros2
      responses:
        "101": {description: Its messages may change with any version.}
        default: *error

  /api/v1/ecs/{robot}/systems/execution-order:
    parameters: *robot
    get:
      operationId: getExecutionOrder
      summary: Names in running order, without disabled systems
      responses:
        "200": {description: The names., content: {application/json: {schema: &names {type: array, items: {type: string}}}}}
        default: *error
  /api/v1/ecs/{robot}/systems/{name}:
    parameters: &named [{$ref: "#/components/parameters/robot"}, {$ref: "#/components/parameters/name"}]
    get:
      operationId: getSystem
      summary: One system
      responses: &system
        "200": {$ref: "#/components/responses/System"}
        default: *error
    patch:
      operationId: updateSystem
      summary: Replace the given keys of a registered system's definition
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Definition", unevaluatedProperties: false}}}
      responses: *system
    delete:
      operationId: deleteSystem
      summary: Remove a registered system, unless another needs it
      responses:
        "200":
          description: It is gone.
          content:
            application/json:
              schema:
                type: object
                required: [name, deleted]
                properties: {name: {type: string}, deleted: {const: true}}
        default: *error
  /api/v1/ecs/{robot}/systems/{name}/stats:
    parameters: *named
    get:
      operationId: getSystemStats
      summary: How a system has done
      responses:
        "200": {description: The figures., content: {application/json: {schema: {$ref: "#/components/schemas/Stats"}}}}
        default: *error
  /api/v1/ecs/{robot}/systems/{name}/enable:
    parameters: *named
    post: {operationId: enableSystem, summary: Undo disable, responses: *system}
  /api/v1/ecs/{robot}/systems/{name}/disable:
    parameters: *named
    post: {operationId: disableSystem, summary: Switch a system off across restarts, responses: *system}
  /api/v1/ecs/{robot}/systems/{name}/pause:
    parameters: *named
    post: {operationId: pauseSystem, summary: Switch a system off until the next restart, responses: *system}
  /api/v1/ecs/{robot}/systems/{name}/resume:
    parameters: *named
    post: {operationId: resumeSystem, summary: Undo pause, responses: *system}
  /api/v1/ecs/{robot}/systems/{name}/execute:
    parameters: *named
    post:
      operationId: executeSystem
      summary: Run a system once, even if it is switched off or the coordinator is stopped
      parameters: [{name: dry_run, in: query, schema: {type: boolean}}]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                dry_run: {type: boolean, description: Only count its entities. This is not counted as a run.}
      responses:
        "200": {description: How the run went., content: {application/json: {schema: {$ref: "#/components/schemas/Execution"}}}}
        default: *error

  /api/v1/ecs/{robot}/recordings:
    parameters: *robot
    get:
      operationId: listRecordings
      summary: This robot's recordings, newest first, 100 at a time
      parameters:
        - {name: before, in: query, description: Only those with a lower serial number., schema: {type: integer, minimum: 1}}
      responses:
        "200":
          description: Those of earlier runs are listed even if this one is not recorded.
          content:
            application/json:
              schema:
                type: object
                required: [enabled, recordings, more, busy]
                additionalProperties: false
                properties:
                  enabled: {type: boolean, description: This run is recorded.}
                  recordings: {type: array, items: {$ref: "#/components/schemas/Recording"}}
                  more: {type: boolean, description: There are older ones.}
                  busy: {type: boolean, description: As many downloads are under way as may be.}
        default: *error
  /api/v1/ecs/{robot}/recordings/{file}:
    parameters:
      - $ref: "#/components/parameters/robot"
      - {name: file, in: path, required: true, description: A name exactly as it is listed., schema: {type: string}}
    get:
      operationId: downloadRecording
      summary: One recording, or a Range of it
      description: >-
        The file that is being written comes as a whole MCAP file of all that is on the disk so far, without an index.
        Its ETag changes as it grows, so resume with If-Range. With two downloads under way the answer is 429.
      responses:
        "200": &recording {description: The bytes., content: {application/octet-stream: {schema: {type: string}}}}
        "206": *recording
        "304": {description: It has the ETag that If-None-Match gave.}
        default: *error

  /api/v1/ecs/{robot}/tuning:
    parameters: *robot
    get:
      operationId: listTuning
      summary: The settings that can change while the robot runs
      responses:
        "200":
          description: The drive's limits, then each system's settings.
          content: {application/json: {schema: &settings {type: array, items: {$ref: "#/components/schemas/Setting"}}}}
        default: *error
    patch:
      operationId: tune
      summary: Change some settings between two ticks, all or none; a limit only to the safe side of the config
      description: A refusal is 422 check_failed, with every problem. 507 not_durable means that the change was made, but not saved.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                set: {type: object, maxProperties: 256, description: Values by key. An object stands for the keys inside it.}
                reset: {type: array, items: {type: string}, description: Keys that go back to the config's value.}
                reset_all: {type: boolean, description: Reset every key that set lacks.}
                save: {type: boolean, description: "Keep the values of those keys across restarts or, without keys, of all."}
      responses:
        "200":
          description: The settings that it named or changed.
          content:
            application/json:
              schema:
                type: object
                required: [tick, settings]
                properties:
                  tick: {type: integer, description: The first tick that has the new values.}
                  settings: *settings
                  forgotten: {type: array, items: {type: string}, description: Saved keys that were removed and that the robot lacks.}
        default: *error

  /api/v1/ecs/{robot}/entities:
    parameters: *robot
    get:
      operationId: listEntities
      summary: Entities in the order of their ids
      parameters:
        - {name: has_all, in: query, description: Components that they must hold., explode: false, schema: *names}
        - {name: after, in: query, description: The last id of the page before., schema: {type: string}}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 1000}}
      responses:
        "200":
          description: One page. If it is full, there may be another.
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Entity"}}}}
        default: *error
  /api/v1/ecs/{robot}/entities/{id}:
    parameters: [{$ref: "#/components/parameters/robot"}, {name: id, in: path, required: true, schema: {type: string}}]
    get:
      operationId: getEntity
      summary: One entity
      responses:
        "200": {description: The entity., content: {application/json: {schema: {$ref: "#/components/schemas/Entity"}}}}
        default: *error

components:
  securitySchemes:
    bearer: {type: http, scheme: bearer}
    query: {type: apiKey, in: query, name: token}
  parameters:
    robot: {name: robot, in: path, required: true, description: The name in the robot's config., schema: {type: string}}
    name: {name: name, in: path, required: true, description: A system's full or short name., schema: {type: string}}
  responses:
    System: {description: The system., content: {application/json: {schema: {$ref: "#/components/schemas/System"}}}}
    Error: {description: A refusal., content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}}
  schemas:
    Error:
      type: object
      required: [error]
      properties:
        error:
          type: object
          required: [code, message]
          properties:
            code:
              enum: [bad_request, ambiguous_name, coordinator_stopped, unauthorized, bad_host, bad_origin, not_found,
                robot_not_found, system_not_found, entity_not_found, method_not_allowed, system_exists,
                system_not_registered, system_not_loaded, too_many_systems, too_large, check_failed,
                upgrade_required, too_many_requests, unavailable, not_saved, not_durable, before_stop,
                recording_not_found, bad_range]
            message: {type: string}
            problems: {$ref: "#/components/schemas/Problems"}
    Recording:
      type: object
      required: [name, serial, began, size, simulated, writing]
      properties:
        name: {type: string}
        serial: {type: integer, description: A later file has a higher one.}
        began: {type: string, format: date-time, description: By the robot's clock.}
        size: {type: integer, description: In bytes.}
        simulated: {type: boolean}
        writing: {type: boolean, description: This run is adding to it.}
    Problems:
      type: array
      items:
        type: object
        required: [code, message]
        properties: {code: {type: string}, message: {type: string}}
    Status:
      type: object
      required: [index, running, tick, tick_rate_ms, last_tick_at, connected_systems, avg_tick_time_ms, max_tick_time_ms, overruns]
      properties:
        index: {type: string, description: The robot's name.}
        running: {type: boolean}
        tick: {type: integer}
        tick_rate_ms: {type: number}
        last_tick_at: {type: [string, "null"], format: date-time}
        connected_systems: {type: array, items: {type: string}, description: The systems that have a worker.}
        avg_tick_time_ms: {type: number}
        max_tick_time_ms: {type: number}
        overruns: {type: integer}
        hung: {type: string, description: The system that the tick is stuck in.}
    Definition:
      type: object
      properties:
        name: {type: string}
        description: {type: string}
        has_all: *names
        include_resources: *names
        reads: *names
        recalls: *names
        streams: *names
        optional: *names
        writes: *names
        "on": *names
        runs_after: *names
        runs_before: *names
        priority: {type: integer, description: Lower runs first where nothing else decides.}
        timeout_ms: {type: integer, minimum: 0, description: At most 600000. Left out or 0 is 1000.}
        components: {type: object, additionalProperties: {type: object}, description: JSON Schemas of components that the robot lacks.}
    System:
      $ref: "#/components/schemas/Definition"
      required: [name, has_all, include_resources, runs_after, runs_before, priority, timeout_ms, kind, async, enabled, paused, connected, stats]
      properties:
        kind: {enum: [built_in, config, registered]}
        async: {type: boolean}
        enabled: {type: boolean}
        paused: {type: boolean}
        connected: {type: boolean, description: A worker is attached.}
        problems: {$ref: "#/components/schemas/Problems", description: Why a stored definition is not loaded.}
        stats: {$ref: "#/components/schemas/Stats"}
        sensor: {type: boolean, description: It brings in what devices measure.}
    Stats:
      type: object
      description: Counts are exact. Means are from a sample of the runs, and the maximum from that sample and the ticks that overran.
      required: [name, execution_count, avg_entity_count, avg_execution_time_ms, max_execution_time_ms, error_count, late_count]
      properties:
        name: {type: string}
        execution_count: {type: integer}
        avg_entity_count: {type: number}
        avg_execution_time_ms: {type: number}
        max_execution_time_ms: {type: number}
        error_count: {type: integer, description: "Runs that failed, or in which a rule of the behaviours did."}
        late_count: {type: integer}
        last_error: {type: string}
        failing: {type: boolean, description: The latest run is one of those.}
    Execution:
      type: object
      required: [name, tick, entity_count, execution_time_ms, mutations_applied, dry_run]
      properties:
        name: {type: string}
        tick: {type: integer}
        entity_count: {type: integer}
        execution_time_ms: {type: number}
        mutations_applied: {type: integer}
        dry_run: {type: boolean}
        error: {type: string, description: Why the run failed.}
    Setting:
      type: object
      required: [key, system, type, value, config, limit]
      properties:
        key: {type: string, description: As in the config.}
        system: {type: string}
        type: {enum: [number, integer, boolean, string, duration, list]}
        value: {description: What it is now.}
        config: {description: "What the config gave it, or else its default."}
        saved: {description: "Its saved value, if it has one."}
        min: {type: [number, string], description: Text for a duration. In a list it holds for each item.}
        max: {type: [number, string]}
        enum: *names
        unit: {type: string}
        doc: {type: string}
        limit: {type: boolean, description: "One of the robot's limits, whose max is the config's value."}
    Mutation:
      type: object
      additionalProperties: false
      required: [entity_id]
      properties:
        entity_id: {type: string}
        set_components: {type: [object, "null"], additionalProperties: {type: object}, description: A field left out is zero.}
        remove_components: {type: [array, "null"], items: {type: string}}
        expected_version: {type: [integer, "null"], minimum: 0}
    MutationResults:
      type: object
      required: [results, succeeded, failed]
      properties:
        results:
          type: array
          items:
            type: object
            required: [entity_id, success]
            properties:
              entity_id: {type: string}
              success: {type: boolean}
              error: {type: string, description: Only after a failure.}
              new_version: {type: integer, description: Only after a success.}
        succeeded: {type: integer}
        failed: {type: integer}
    Entity:
      type: object
      required: [entity_id, version, components, written]
      properties:
        entity_id: {type: string}
        version: {type: integer, description: How many mutations it has accepted.}
        components: {type: object, additionalProperties: {type: object}}
        written:
          type: object
          additionalProperties:
            type: object
            required: [by, tick, age_ms]
            properties: {by: {type: string}, tick: {type: integer}, age_ms: {type: number}}
