"""Games, statistics and reviews"""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "company",
        sa.Column("player", sa.Text(), nullable=False),
        sa.Column("role", sa.Text(), nullable=False),
        sa.Column("other", sa.Text(), nullable=False),
        sa.Column("with_bots", sa.Boolean(), nullable=False),
        sa.Column("games", sa.Integer(), nullable=False),
        sa.Column("wins", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("player", "role", "other", "with_bots"),
        sqlite_with_rowid=False,
    )
    with op.batch_alter_table("company", schema=None) as batch_op:
        batch_op.create_index(
            batch_op.f("company_by_player_role_with_bots_games"),
            ["player", "role", "with_bots", "games"],
            unique=False,
        )

    op.create_table(
        "games",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("summary", sa.Text(), nullable=False),
        sa.Column("deals", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_table(
        "grades",
        sa.Column("player", sa.Text(), nullable=False),
        sa.Column("game", sa.Text(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("accuracy", sa.Double(), nullable=False),
        sa.Column("worst_loss", sa.Double(), nullable=False),
        sa.Column("worst", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("player", "game"),
    )
    with op.batch_alter_table("grades", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("grades_by_player_at"), ["player", "at"], unique=False)
        batch_op.create_index(
            batch_op.f("grades_by_player_worst_loss"), ["player", "worst_loss"], unique=False
        )

    op.create_table(
        "reviews",
        sa.Column("game", sa.Text(), nullable=False),
        sa.Column("asked_at", sa.Double(), nullable=True),
        sa.Column("claim", sa.Text(), nullable=True),
        sa.Column("claimed_until", sa.Double(), nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("progress", sa.Double(), nullable=False),
        sa.Column("review", sa.LargeBinary(), nullable=True),
        sa.PrimaryKeyConstraint("game"),
    )
    with op.batch_alter_table("reviews", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("reviews_by_asked_at"), ["asked_at"], unique=False)

    op.create_table(
        "shelves",
        sa.Column("player", sa.Text(), nullable=False),
        sa.Column("shelf", sa.Text(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("game", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("player", "shelf", "at", "game"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "totals",
        sa.Column("player", sa.Text(), nullable=False),
        sa.Column("with_bots", sa.Boolean(), nullable=False),
        sa.Column("games", sa.Integer(), nullable=False),
        sa.Column("wins", sa.Integer(), nullable=False),
        sa.Column("ties", sa.Integer(), nullable=False),
        sa.Column("deals", sa.Integer(), nullable=False),
        sa.Column("marches", sa.Integer(), nullable=False),
        sa.Column("loners", sa.Integer(), nullable=False),
        sa.Column("loners_made", sa.Integer(), nullable=False),
        sa.Column("lone_marches", sa.Integer(), nullable=False),
        sa.Column("defences", sa.Integer(), nullable=False),
        sa.Column("euchres", sa.Integer(), nullable=False),
        sa.Column("bids_1_1", sa.Integer(), nullable=False),
        sa.Column("calls_1_1", sa.Integer(), nullable=False),
        sa.Column("made_1_1", sa.Integer(), nullable=False),
        sa.Column("euchred_1_1", sa.Integer(), nullable=False),
        sa.Column("bids_1_2", sa.Integer(), nullable=False),
        sa.Column("calls_1_2", sa.Integer(), nullable=False),
        sa.Column("made_1_2", sa.Integer(), nullable=False),
        sa.Column("euchred_1_2", sa.Integer(), nullable=False),
        sa.Column("bids_1_3", sa.Integer(), nullable=False),
        sa.Column("calls_1_3", sa.Integer(), nullable=False),
        sa.Column("made_1_3", sa.Integer(), nullable=False),
        sa.Column("euchred_1_3", sa.Integer(), nullable=False),
        sa.Column("bids_1_4", sa.Integer(), nullable=False),
        sa.Column("calls_1_4", sa.Integer(), nullable=False),
        sa.Column("made_1_4", sa.Integer(), nullable=False),
        sa.Column("euchred_1_4", sa.Integer(), nullable=False),
        sa.Column("bids_2_1", sa.Integer(), nullable=False),
        sa.Column("calls_2_1", sa.Integer(), nullable=False),
        sa.Column("made_2_1", sa.Integer(), nullable=False),
        sa.Column("euchred_2_1", sa.Integer(), nullable=False),
        sa.Column("bids_2_2", sa.Integer(), nullable=False),
        sa.Column("calls_2_2", sa.Integer(), nullable=False),
        sa.Column("made_2_2", sa.Integer(), nullable=False),
        sa.Column("euchred_2_2", sa.Integer(), nullable=False),
        sa.Column("bids_2_3", sa.Integer(), nullable=False),
        sa.Column("calls_2_3", sa.Integer(), nullable=False),
        sa.Column("made_2_3", sa.Integer(), nullable=False),
        sa.Column("euchred_2_3", sa.Integer(), nullable=False),
        sa.Column("bids_2_4", sa.Integer(), nullable=False),
        sa.Column("calls_2_4", sa.Integer(), nullable=False),
        sa.Column("made_2_4", sa.Integer(), nullable=False),
        sa.Column("euchred_2_4", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("player", "with_bots"),
        sqlite_with_rowid=False,
    )
