"""A web service for orders. An order can be cancelled until it is paid."""

import uuid

from flask import Flask, abort, request


def create_app():
    app = Flask(__name__)
    orders = {}

    def find(order_id):
        return orders.get(order_id) or abort(404)

    @app.post("/orders")
    def create():
        item = request.json["item"]
        if not item.strip():
            abort(422)
        order_id = uuid.uuid4().hex
        orders[order_id] = {"item": item, "paid": False}
        return {"id": order_id}, 201

    @app.get("/orders")
    def listing():
        return {"ids": list(orders)}

    @app.get("/orders/<order_id>")
    def show(order_id):
        return find(order_id)

    @app.post("/orders/<order_id>/payment")
    def pay(order_id):
        order = find(order_id)
        if order["paid"]:
            abort(409)
        order["paid"] = True
        return "", 204

    @app.delete("/orders/<order_id>")
    def cancel(order_id):
        if find(order_id)["paid"]:
            abort(409)
        del orders[order_id]
        return "", 204

    return app
